#include "render/multiscatter/lattice_solver.h"

#include <string.h>

#include "base/monitor.h"

enum { ORDINATES = 14, MOST_ITERATIONS = 48 };

/* Iteration ends when the residual has fallen to this part of the source. */
static const double precision = 3e-3;

typedef struct ordinate {
    int step[3];
    float length, weight;
} ordinate;

typedef struct solver {
    const ty_transport_lattice *lattice;
    size_t count;
    ordinate ordinates[ORDINATES];
    float *leaving;          /* The radiance that leaves each cell along the current ordinate. */
    const int32_t *is_inner; /* By cell of a plane: whether it is within the border. */
    ty_error_context *errors;
} solver;

/* The weights give each axis a mean square cosine of 1/3, which diffusion needs, even in cells that
 * are flat. */
static void choose_ordinates(solver *s)
{
    ty_vec3 cell = s->lattice->cell, slant = ty_unit(cell);
    double diagonals = ty_min(8.0 / ORDINATES, 0.25 / pow(ty_magnitude(slant), 2));
    for (int i = 0; i < 8; i++)
        s->ordinates[i] = (ordinate){{i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1},
                                     (float)ty_length(cell),
                                     (float)(diagonals / 8)};
    for (int i = 0; i < 6; i++) {
        ordinate *own = &s->ordinates[8 + i];
        double square = slant.at[i / 2] * slant.at[i / 2];
        *own = (ordinate){{0}, (float)cell.at[i / 2], (float)((1.0 / 3 - diagonals * square) / 2)};
        own->step[i / 2] = i % 2 ? 1 : -1;
    }
}

/* The part of the entering radiance that is left in the mean over a cell. This is the diamond
 * difference, held short of where it would turn negative. */
static inline float mean_part(float tau)
{
    float diamond = 1 + tau / 2;
    return 1 / (diamond > tau ? diamond : tau);
}

/* The arrays that a sweep along one ordinate works on. */
typedef struct sweep {
    const float *sigma_t, *sources, *entering;
    float *leaving, *means;
    float length, weight;
} sweep;

/* Returns the radiance that leaves the cell. */
TY_INLINE float cross_cell(const sweep *own, size_t i)
{
    float tau = own->sigma_t[i] * own->length, entering = own->entering[i];
    float excess = (entering - own->sources[i]) * mean_part(tau);
    own->means[i] += own->weight * (own->sources[i] + excess);
    return entering - excess * tau;
}

/* Each cell of a plane depends only on the plane before it. */
static void sweep_plane(const solver *s, sweep own, int z)
{
    const int *size = s->lattice->size;
    const int32_t *is_inner = s->is_inner;
    size_t first = ty_voxel_index(size, 0, 0, z), end = ty_voxel_index(size, size[0] - 1, 0, 0) - 1;
    TY_VECTORISE
    for (size_t i = (size_t)size[1] + 1; i < end; i++) {
        float before = own.leaving[first + i], after = cross_cell(&own, first + i);
        own.leaving[first + i] = is_inner[i] ? after : before;
    }
}

static void sweep_along_x(const int size[3], sweep own, int z, int step)
{
    for (int j = 1; j < size[0] - 1; j++) {
        size_t first = ty_voxel_index(size, step < 0 ? size[0] - 1 - j : j, 1, z);
        TY_VECTORISE
        for (size_t i = first; i < first + (size_t)size[1] - 2; i++)
            own.leaving[i] = cross_cell(&own, i);
    }
}

/* The columns take turns, so that no cell waits for the last. */
static void sweep_along_y(const int size[3], sweep own, int z, int step)
{
    for (int j = 1; j < size[1] - 1; j++) {
        size_t i = ty_voxel_index(size, 1, step < 0 ? size[1] - 1 - j : j, z);
        for (int x = 1; x < size[0] - 1; x++, i += (size_t)size[1])
            own.leaving[i] = cross_cell(&own, i);
    }
}

static void sweep_ordinate(const solver *s, const ordinate *way, const float *sources, float *means)
{
    const int *size = s->lattice->size, *step = way->step;
    ptrdiff_t stride = ((ptrdiff_t)step[2] * size[0] + step[0]) * size[1] + step[1];
    sweep own = {s->lattice->sigma_t, sources,    s->leaving - stride, s->leaving, means,
                 way->length,         way->weight};
    for (int k = 1; k < size[2] - 1; k++)
        if (step[2] != 0)
            sweep_plane(s, own, step[2] < 0 ? size[2] - 1 - k : k);
        else if (step[0] != 0)
            sweep_along_x(size, own, k, step[0]);
        else
            sweep_along_y(size, own, k, step[1]);
}

/* The mean radiance that these sources give, with what the border of `leaving` lets in. */
static void transport(const solver *s, const float *sources, float *means)
{
    ty_check_cancel(s->errors);
    memset(means, 0, s->count * sizeof *means);
    for (int i = 0; i < ORDINATES; i++)
        sweep_ordinate(s, &s->ordinates[i], sources, means);
}

/* Transport is symmetric under this inner product. The cells that fill no whole packet are in the
 * border. */
static double inner(const solver *s, const float *a, const float *b)
{
    ty_double8 sums = {0};
    for (size_t i = 0; i + TY_LANES <= s->count; i += TY_LANES)
        sums += TY_WIDEN(*(const ty_float8 *)&s->lattice->sigma_t[i]) *
                TY_WIDEN(*(const ty_float8 *)&a[i]) * TY_WIDEN(*(const ty_float8 *)&b[i]);
    double sum = 0;
    for (int lane = 0; lane < TY_LANES; lane++)
        sum += sums[lane];
    return sum;
}

/* One source iteration from the lattice's radiance. */
static void iterate(const solver *s, float *sources, float *means)
{
    const ty_transport_lattice *lattice = s->lattice;
    memcpy(s->leaving, lattice->radiance, s->count * sizeof *s->leaving);
    TY_VECTORISE
    for (size_t i = 0; i < s->count; i++)
        sources[i] = lattice->albedo * lattice->radiance[i] + lattice->source[i];
    transport(s, sources, means);
}

/* Conjugate gradients on (1 - albedo transport) radiance = the first order. */
static void converge(const solver *s, float *residual, float *direction, float *image)
{
    const ty_transport_lattice *lattice = s->lattice;
    memset(s->leaving, 0, s->count * sizeof *s->leaving);
    memcpy(direction, residual, s->count * sizeof *direction);
    double square = inner(s, residual, residual);
    double enough = precision * precision * inner(s, lattice->source, lattice->source);
    for (int round = 0; round < MOST_ITERATIONS && square > enough; round++) {
        transport(s, direction, image);
        TY_VECTORISE
        for (size_t i = 0; i < s->count; i++)
            image[i] = lattice->sigma_t[i] > 0 ? direction[i] - lattice->albedo * image[i] : 0;
        float length = (float)(square / inner(s, direction, image));
        if (!(length > 0 && isfinite(length)))
            break;
        TY_VECTORISE
        for (size_t i = 0; i < s->count; i++) {
            lattice->radiance[i] += length * direction[i];
            residual[i] -= length * image[i];
        }
        double last = square;
        square = inner(s, residual, residual);
        TY_VECTORISE
        for (size_t i = 0; i < s->count; i++)
            direction[i] = residual[i] + (float)(square / last) * direction[i];
    }
}

static const int32_t *find_inner_cells(ty_arena *scratch, const int size[3])
{
    int32_t *is_inner = TY_NEW_ARRAY(scratch, int32_t, ty_voxel_index(size, 0, 0, 1));
    for (int x = 1; x < size[0] - 1; x++)
        for (int y = 1; y < size[1] - 1; y++)
            is_inner[ty_voxel_index(size, x, y, 0)] = 1;
    return is_inner;
}

void ty_lattice_solve(const ty_transport_lattice *lattice, ty_arena *scratch)
{
    size_t count = ty_voxel_count(lattice->size);
    solver s = {lattice, count, .leaving = TY_NEW_ARRAY(scratch, float, count),
                find_inner_cells(scratch, lattice->size), scratch->errors};
    float *sources = TY_NEW_ARRAY(scratch, float, count),
          *means = TY_NEW_ARRAY(scratch, float, count);
    float *residual = TY_NEW_ARRAY(scratch, float, count);
    choose_ordinates(&s);
    iterate(&s, sources, means);
    for (size_t i = 0; i < count; i++)
        residual[i] = lattice->sigma_t[i] > 0 ? means[i] - lattice->radiance[i] : 0;
    converge(&s, residual, sources, means);
    iterate(&s, sources, means);
    for (int z = 1; z < lattice->size[2] - 1; z++)
        for (int x = 1; x < lattice->size[0] - 1; x++)
            for (int y = 1; y < lattice->size[1] - 1; y++) {
                size_t i = ty_voxel_index(lattice->size, x, y, z);
                lattice->radiance[i] = fmaxf(means[i], 0);
            }
}
