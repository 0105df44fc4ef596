#include "render/multiscatter/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "render/multiscatter/boundary_condition.h"

/* This much radiance everywhere keeps dark cells clear of subnormal numbers, which are slow. */
static const float least_light = 1e-20f;

typedef enum sweep_mode { ESCAPE, OUTSIDE, SCATTERED } sweep_mode;

/* The radiance along the three ordinates of an octant. */
typedef struct octant_radiance {
    ty_rgba along[3];
} octant_radiance;

typedef struct sweep {
    ty_solver_grid *grid;
    sweep_mode mode;
    const ty_rgba *source; /* May be NULL. */
    ty_rgba *mean;         /* The sums, either of which may be NULL. */
    ty_sh1 *moments;

    int octant;
    float rates[3][3]; /* By ordinate and axis: the cells that it crosses in a unit of length. */
    octant_radiance *plane, *row; /* What is about to enter the next cells along z and x. */
} sweep;

static bool descends(const sweep *s, int axis)
{
    return s->octant >> axis & 1;
}

static octant_radiance enter(const sweep *s, int axis, const int at[3])
{
    float level = s->mode == ESCAPE;
    ty_rgba even = {level, level, level, level};
    octant_radiance entering = {{even, even, even}};
    if (s->mode == OUTSIDE)
        ty_boundary_condition_read(s->grid, 2 * axis + descends(s, axis), at, s->octant,
                                   entering.along);
    return entering;
}

/* Surfaces reflect only the light of media here. For that from inside the grid, the larger of this
 * sweep's and the last one's is used, so that a floor is right in the first sweep. */
static ty_rgba face_radiance(const sweep *s, const struct ty_face_side *side)
{
    if (s->mode != SCATTERED)
        return s->mode == ESCAPE ? 1 - side->albedo : side->radiance;
    ty_rgba light =
        side->outside * fminf(side->outside[3] / (ty_rgba_grey(side->outside) + least_light), 1);
    for (int c = 0; c < 3; c++)
        light[c] += fmaxf(side->last[c], side->arriving[c]);
    return ty_rgba_with_transparency(light * side->albedo, 0);
}

/* Deposits the radiance that leaves a cell on the blocked face, and replaces it by the far
 * side's. */
static void hit_blocked_face(const sweep *s, ptrdiff_t index, int axis, octant_radiance *leaving)
{
    int near = descends(s, axis);
    ty_blocked_face *blocked = ty_solver_grid_blocked_face(s->grid, index, 2 * axis + !near);
    ty_rgba flux = TY_ORDINATE_MINOR * (leaving->along[0] + leaving->along[1] + leaving->along[2]) +
                   (TY_ORDINATE_MAJOR - TY_ORDINATE_MINOR) * leaving->along[axis];
    flux /= 4 * (TY_ORDINATE_MAJOR + 2 * TY_ORDINATE_MINOR);
    if (s->mode != ESCAPE)
        *(s->mode == OUTSIDE ? &blocked->sides[near].outside : &blocked->sides[near].arriving) +=
            flux;
    ty_rgba beyond = face_radiance(s, &blocked->sides[!near]);
    *leaving = (octant_radiance){{beyond, beyond, beyond}};
}

TY_INLINE void add_moments(ty_sh1 *moments, const octant_radiance *own, ty_rgba sum,
                           const float signs[3])
{
    moments->mean += sum / TY_ORDINATES;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        moments->flow[axis] +=
            (TY_ORDINATE_MINOR * sum + (TY_ORDINATE_MAJOR - TY_ORDINATE_MINOR) * own->along[axis]) *
            signs[axis];
}

static void sweep_column(const sweep *given, int at[3])
{
    const sweep s = *given;
    const ty_solver_grid *grid = s.grid;
    int count = grid->cache_grid->size[1], step = descends(&s, 1) ? -1 : 1,
        y = step < 0 ? count - 1 : 0;
    float signs[3];
    unsigned exits = 0;
    for (int axis = 0; axis < 3; axis++) {
        signs[axis] = (descends(&s, axis) ? -3.f : 3.f) / TY_ORDINATES;
        exits |= 1u << (2 * axis + !descends(&s, axis));
    }
    at[1] = y;
    octant_radiance last = enter(&s, 1, at), *plane = s.plane + at[0] * grid->strides[0];
    for (ptrdiff_t index = ty_solver_grid_index(grid, at); count-- > 0; y += step, index += step) {
        ty_rgba source = s.source ? s.source[index] : (ty_rgba){0}, sigma_t = grid->sigma_t[index];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            const float *rate = s.rates[i];
            ty_rgba aside =
                source + least_light + rate[0] * s.row[y].along[i] + rate[2] * plane[y].along[i];
            last.along[i] =
                (aside + rate[1] * last.along[i]) * (1 / (sigma_t + (rate[0] + rate[1] + rate[2])));
        }
        ty_rgba sum = last.along[0] + last.along[1] + last.along[2];
        if (s.mean)
            s.mean[index] += sum / TY_ORDINATES;
        if (s.moments)
            add_moments(&s.moments[index], &last, sum, signs);
        s.row[y] = plane[y] = last;
        unsigned blocked_exits = grid->blocked[index] & exits;
        if (blocked_exits == 0)
            continue;
        octant_radiance upright = last, *leaving[] = {&s.row[y], &upright, &plane[y]};
        for (int axis = 0; axis < 3; axis++)
            if (blocked_exits >> 2 * axis & 3)
                hit_blocked_face(given, index, axis, leaving[axis]);
        last = upright;
    }
}

static void sweep_octant(sweep *s)
{
    const int *size = s->grid->cache_grid->size;
    int at[3], first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = descends(s, axis) ? size[axis] - 1 : 0;
    for (int i = 0; i < size[0] * size[1]; i++)
        s->plane[i] = enter(s, 2, (int[]){i / size[1], i % size[1], first[2]});
    for (int z = 0; z < size[2]; z++) {
        at[2] = abs(first[2] - z);
        for (int y = 0; y < size[1]; y++)
            s->row[y] = enter(s, 0, (int[]){first[0], y, at[2]});
        for (int x = 0; x < size[0]; x++) {
            at[0] = abs(first[0] - x);
            sweep_column(s, at);
        }
    }
}

static void run(sweep s, ty_arena *scratch)
{
    static const int downwards_first[TY_OCTANTS] = {2, 3, 6, 7, 0, 1, 4, 5};
    s.plane = TY_NEW_ARRAY(scratch, octant_radiance, (size_t)s.grid->strides[2]);
    s.row = TY_NEW_ARRAY(scratch, octant_radiance, (size_t)s.grid->strides[0]);
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            s.rates[i][axis] = (i == axis ? TY_ORDINATE_MAJOR : TY_ORDINATE_MINOR) *
                               (float)(s.grid->unit / s.grid->cell.at[axis]);
    for (int i = 0; i < TY_OCTANTS; i++) {
        s.octant = downwards_first[i];
        sweep_octant(&s);
    }
}

void ty_sweep_escape(ty_solver_grid *grid, ty_arena *scratch)
{
    run((sweep){grid, ESCAPE, .mean = grid->escape}, scratch);
}

void ty_sweep_outside(ty_solver_grid *grid, ty_arena *scratch)
{
    run((sweep){grid, OUTSIDE, .mean = grid->outside, .moments = grid->moments}, scratch);
}

/* The escape probability is no longer needed, so its array is reused for the source. */
static const ty_rgba *scattering_source(ty_solver_grid *grid)
{
    for (size_t i = 0; i < grid->count; i++) {
        grid->escape[i] = grid->source[i] + grid->sigma_s[i] * grid->mean[i];
        for (int axis = 0; grid->blocked[i] && axis < 3; axis++)
            for (int side = 0; side < 2 && grid->blocked_faces[axis][i]; side++) {
                struct ty_face_side *own = &grid->blocked_faces[axis][i]->sides[side];
                own->last = own->arriving;
                own->arriving = ty_rgba_all(0);
            }
    }
    return grid->escape;
}

void ty_sweep_iterate(ty_solver_grid *grid, ty_arena *scratch)
{
    const ty_rgba *source = scattering_source(grid);
    memcpy(grid->mean, grid->outside, grid->count * sizeof *grid->mean);
    run((sweep){grid, SCATTERED, source, .mean = grid->mean}, scratch);
}

void ty_sweep_final(ty_solver_grid *grid, ty_arena *scratch)
{
    run((sweep){grid, SCATTERED, scattering_source(grid), .moments = grid->moments}, scratch);
}
