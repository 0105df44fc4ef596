#include "render/multiscatter/lattice_solver.h"

#include <string.h>

enum { ORDINATES = 14, MOST_ITERATIONS = 48 };

/* Sweeps are shared among threads by pairs of ordinates, and all else by chunks of so many cells.
 * Each has its own sums, so the threads change no bit. */
enum { PAIRS = ORDINATES / 2, CHUNK = 8192 };

/* The pairs along x and y take three times as long as the others, but never leave their plane. So
 * each is cut into slabs of planes, which are the last tasks of a sweep. */
enum { PAIR_X = 4, PAIR_Y, PAIR_Z, SLABS = 8, SWEEP_TASKS = PAIRS - 2 + 2 * SLABS };

/* Iteration ends when the residual has fallen to this part of the source. */
static const double precision = 3e-3;

typedef struct ordinate {
    int step[3];
    float length, weight;
} ordinate;

struct ty_lattice_room {
    ty_pool *pool; /* NULL if all is to be done on this thread. */

    /* Of the sweeps, which take `direction` for their sources. */
    float *means[PAIRS];
    /* The radiance that leaves each cell along the current ordinate, and that the border lets in.
     * There is one for each sweep that may run at once. */
    float *leaving[PAIRS];

    /* Of the conjugate gradients. */
    float *residual, *direction, *image;
};

typedef struct solver {
    const ty_transport_lattice *lattice;
    size_t count, chunks;
    ordinate ordinates[ORDINATES];
    const int32_t *is_inner; /* By cell of a plane: whether it is within the border. */
    ty_error_context *errors;
    ty_lattice_room room;

    /* Of the conjugate gradients. */
    float length, memory;
    double *products; /* By chunk. */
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
        size_t first = ty_voxel_index(size, 0, step < 0 ? size[1] - 1 - j : j, z),
               stride = (size_t)size[1], end = (size_t)size[0] - 1;
        TY_VECTORISE
        for (size_t x = 1; x < end; x++)
            own.leaving[first + x * stride] = cross_cell(&own, first + x * stride);
    }
}

/* One pair of ordinates, in the planes from `first` up to `end`. */
typedef struct sweep_task {
    size_t pair;
    int first, end;
} sweep_task;

static sweep_task sweep_task_for(const solver *s, size_t number)
{
    int planes = s->lattice->size[2], slab = (int)number - (PAIRS - 2);
    if (slab < 0)
        return (sweep_task){number < PAIR_X ? number : PAIR_Z, 0, planes};
    return (sweep_task){slab < SLABS ? PAIR_Y : PAIR_X, slab % SLABS * planes / SLABS,
                        (slab % SLABS + 1) * planes / SLABS};
}

static void sweep_ordinate(const solver *s, const ordinate *way, sweep_task task, float *leaving)
{
    const int *size = s->lattice->size, *step = way->step;
    ptrdiff_t stride = ((ptrdiff_t)step[2] * size[0] + step[0]) * size[1] + step[1];
    sweep own = {s->lattice->sigma_t,      s->room.direction, leaving - stride, leaving,
                 s->room.means[task.pair], way->length,       way->weight};
    for (int k = task.first > 0 ? task.first : 1; k < task.end && k < size[2] - 1; k++)
        if (step[2] != 0)
            sweep_plane(s, own, step[2] < 0 ? size[2] - 1 - k : k);
        else if (step[0] != 0)
            sweep_along_x(size, own, k, step[0]);
        else
            sweep_along_y(size, own, k, step[1]);
}

/* The sweeps that may run at once. */
static size_t sweepers_of(const ty_pool *pool)
{
    return pool ? ty_fewer(pool->size, PAIRS) : 1;
}

/* Each worker is one sweeper, unless there are more of them than pairs. The slabs of one pair
 * then share an array, in which their planes lie apart. */
static size_t sweeper_for(const ty_pool *pool, size_t pair, const ty_worker *worker)
{
    if (!pool)
        return 0;
    return pool->size > PAIRS ? pair : worker->index;
}

static void run(solver *s, size_t count, ty_task *task)
{
    ty_check_cancel(s->errors);
    ty_pool_run_or_loop(s->room.pool, count, task, s);
}

static void open_border(void *context, size_t sweeper, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    memcpy(s->room.leaving[sweeper], s->lattice->radiance, s->count * sizeof(float));
}

static void close_border(void *context, size_t sweeper, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    memset(s->room.leaving[sweeper], 0, s->count * sizeof(float));
}

static void sweep_pair(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    const int *size = s->lattice->size;
    sweep_task own = sweep_task_for(s, number);
    float *leaving = s->room.leaving[sweeper_for(s->room.pool, own.pair, worker)];
    memset(s->room.means[own.pair] + ty_voxel_index(size, 0, 0, own.first), 0,
           ty_voxel_index(size, 0, 0, own.end - own.first) * sizeof(float));
    for (size_t i = 2 * own.pair; i < 2 * own.pair + 2; i++)
        sweep_ordinate(s, &s->ordinates[i], own, leaving);
}

/* The mean radiance that the sweeps have found in a cell. */
TY_INLINE float swept(const solver *s, size_t cell)
{
    float sum = 0;
#pragma GCC unroll 7
    for (int pair = 0; pair < PAIRS; pair++)
        sum += s->room.means[pair][cell];
    return sum;
}

static size_t end_of(const solver *s, size_t chunk)
{
    return chunk + 1 < s->chunks ? (chunk + 1) * CHUNK : s->count;
}

/* Transport is symmetric under this inner product. The cells that fill no whole packet are in the
 * border. */
static void multiply(const solver *s, size_t chunk, const float *a, const float *b)
{
    ty_double8 sums = {0};
    for (size_t i = chunk * CHUNK; i + TY_LANES <= end_of(s, chunk); i += TY_LANES)
        sums += TY_WIDEN(*(const ty_float8 *)&s->lattice->sigma_t[i]) *
                TY_WIDEN(*(const ty_float8 *)&a[i]) * TY_WIDEN(*(const ty_float8 *)&b[i]);
    s->products[chunk] = 0;
    for (int lane = 0; lane < TY_LANES; lane++)
        s->products[chunk] += sums[lane];
}

/* Runs a task on each chunk, and returns the inner product that it finds. */
static double product_from(solver *s, ty_task *task)
{
    run(s, s->chunks, task);
    double sum = 0;
    for (size_t i = 0; i < s->chunks; i++)
        sum += s->products[i];
    return sum;
}

/* Finds the square of the lattice's source too. */
static void find_sources(void *context, size_t chunk, ty_worker *worker)
{
    (void)worker;
    const solver s = *(const solver *)context;
    const ty_transport_lattice lattice = *s.lattice;
    TY_VECTORISE
    for (size_t i = chunk * CHUNK; i < end_of(&s, chunk); i++)
        s.room.direction[i] = lattice.albedo * lattice.radiance[i] + lattice.source[i];
    multiply(&s, chunk, lattice.source, lattice.source);
}

static void find_residual(void *context, size_t chunk, ty_worker *worker)
{
    (void)worker;
    const solver s = *(const solver *)context;
    const ty_transport_lattice lattice = *s.lattice;
    TY_VECTORISE
    for (size_t i = chunk * CHUNK; i < end_of(&s, chunk); i++) {
        float change = swept(&s, i) - lattice.radiance[i];
        s.room.direction[i] = s.room.residual[i] = lattice.sigma_t[i] > 0 ? change : 0;
    }
    multiply(&s, chunk, s.room.residual, s.room.residual);
}

static void find_image(void *context, size_t chunk, ty_worker *worker)
{
    (void)worker;
    const solver s = *(const solver *)context;
    const ty_transport_lattice lattice = *s.lattice;
    TY_VECTORISE
    for (size_t i = chunk * CHUNK; i < end_of(&s, chunk); i++) {
        float image = s.room.direction[i] - lattice.albedo * swept(&s, i);
        s.room.image[i] = lattice.sigma_t[i] > 0 ? image : 0;
    }
    multiply(&s, chunk, s.room.direction, s.room.image);
}

static void take_step(void *context, size_t chunk, ty_worker *worker)
{
    (void)worker;
    const solver s = *(const solver *)context;
    float *radiance = s.lattice->radiance;
    TY_VECTORISE
    for (size_t i = chunk * CHUNK; i < end_of(&s, chunk); i++) {
        radiance[i] += s.length * s.room.direction[i];
        s.room.residual[i] -= s.length * s.room.image[i];
    }
    multiply(&s, chunk, s.room.residual, s.room.residual);
}

static void turn(void *context, size_t chunk, ty_worker *worker)
{
    (void)worker;
    const solver s = *(const solver *)context;
    TY_VECTORISE
    for (size_t i = chunk * CHUNK; i < end_of(&s, chunk); i++)
        s.room.direction[i] = s.room.residual[i] + s.memory * s.room.direction[i];
}

/* One source iteration from the lattice's radiance. Returns the square of its source. */
static double iterate(solver *s)
{
    double square = product_from(s, find_sources);
    run(s, sweepers_of(s->room.pool), open_border);
    run(s, SWEEP_TASKS, sweep_pair);
    return square;
}

/* Conjugate gradients on (1 - albedo transport) radiance = the first order. */
static void converge(solver *s)
{
    double enough = precision * precision * iterate(s);
    double square = product_from(s, find_residual);
    run(s, sweepers_of(s->room.pool), close_border);
    for (int round = 0; round < MOST_ITERATIONS && square > enough; round++) {
        run(s, SWEEP_TASKS, sweep_pair);
        s->length = (float)(square / product_from(s, find_image));
        if (!(s->length > 0 && isfinite(s->length)))
            break;
        double last = square;
        square = product_from(s, take_step);
        s->memory = (float)(square / last);
        run(s, s->chunks, turn);
    }
}

/* The planes are numbered from the first inner one. */
static void store_plane(void *context, size_t plane, ty_worker *worker)
{
    (void)worker;
    const solver s = *(const solver *)context;
    size_t count = ty_voxel_index(s.lattice->size, 0, 0, 1), first = (plane + 1) * count;
    float *radiance = s.lattice->radiance + first;
    TY_VECTORISE
    for (size_t i = 0; i < count; i++) {
        float found = swept(&s, first + i), given = radiance[i];
        found = found > 0 ? found : 0;
        radiance[i] = s.is_inner[i] ? found : given;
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

ty_lattice_room *ty_lattice_room_create(ty_arena *arena, ty_pool *pool, size_t cells)
{
    ty_lattice_room room = {pool, .residual = TY_POOL_ARRAY(pool, arena, float, cells),
                            TY_POOL_ARRAY(pool, arena, float, cells),
                            TY_POOL_ARRAY(pool, arena, float, cells)};
    for (size_t i = 0; i < PAIRS; i++)
        room.means[i] = TY_POOL_ARRAY(pool, arena, float, cells);
    for (size_t i = 0; i < sweepers_of(pool); i++)
        room.leaving[i] = TY_POOL_ARRAY(pool, arena, float, cells);
    return TY_CLONE(arena, &room);
}

void ty_lattice_solve(const ty_transport_lattice *lattice, const ty_lattice_room *room,
                      ty_arena *scratch)
{
    size_t count = ty_voxel_count(lattice->size), chunks = ty_parts_for(count, CHUNK);
    solver s = {lattice,
                count,
                chunks,
                .is_inner = find_inner_cells(scratch, lattice->size),
                scratch->errors,
                *room,
                .products = TY_NEW_ARRAY(scratch, double, chunks)};
    s.room.pool = chunks > 2 ? room->pool : NULL;
    choose_ordinates(&s);
    converge(&s);
    iterate(&s);
    run(&s, (size_t)lattice->size[2] - 2, store_plane);
}
