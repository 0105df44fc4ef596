#include "render/multiscatter/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "render/multiscatter/boundary_condition.h"

/* This much light everywhere keeps the darkest cells from slow, subnormal numbers. */
static const float least_light = 1e-20f;

typedef enum cargo { ESCAPE, OUTSIDE, SCATTERED } cargo;

/* The radiance along the three ordinates of an octant. */
typedef struct beams {
    ty_rgba along[3];
} beams;

typedef struct sweep {
    ty_solver_grid *block;
    cargo cargo;
    const ty_rgba *source; /* May be NULL. */
    ty_rgba *mean;         /* The sums, either of which may be NULL. */
    ty_sh1 *moments;

    int octant;
    float rates[3][3];  /* By ordinate and axis: the cells that it crosses in a unit of length. */
    beams *plane, *row; /* What is about to enter the next cells along z and x. */
} sweep;

static bool descends(const sweep *s, int axis)
{
    return s->octant >> axis & 1;
}

static beams enter(const sweep *s, int axis, const int at[3])
{
    float level = s->cargo == ESCAPE;
    ty_rgba even = {level, level, level, level};
    beams entering = {{even, even, even}};
    if (s->cargo == OUTSIDE)
        ty_boundary_condition_read(s->block, 2 * axis + descends(s, axis), at, s->octant,
                                   entering.along);
    return entering;
}

/* A surface is lit by media's glow alone. Of the light from within, it has the most of this sweep
 * and the last, so that a floor is right at once. */
static ty_rgba wall_radiance(const sweep *s, const struct ty_face_side *side)
{
    if (s->cargo != SCATTERED)
        return s->cargo == ESCAPE ? 1 - side->albedo : side->radiance;
    ty_rgba light =
        side->outside * fminf(side->outside[3] / (ty_rgba_grey(side->outside) + least_light), 1);
    for (int c = 0; c < 3; c++)
        light[c] += fmaxf(side->last[c], side->arriving[c]);
    return ty_rgba_with_transparency(light * side->albedo, 0);
}

/* Gives what leaves a cell along an axis to the wall there, and takes the far side's light. */
static void meet_wall(const sweep *s, ptrdiff_t index, int axis, beams *leaving)
{
    int near = descends(s, axis);
    ty_blocked_face *wall = ty_solver_grid_wall(s->block, index, 2 * axis + !near);
    ty_rgba flux = TY_ORDINATE_MINOR * (leaving->along[0] + leaving->along[1] + leaving->along[2]) +
                   (TY_ORDINATE_MAJOR - TY_ORDINATE_MINOR) * leaving->along[axis];
    flux /= 4 * (TY_ORDINATE_MAJOR + 2 * TY_ORDINATE_MINOR);
    if (s->cargo != ESCAPE)
        *(s->cargo == OUTSIDE ? &wall->sides[near].outside : &wall->sides[near].arriving) += flux;
    ty_rgba beyond = wall_radiance(s, &wall->sides[!near]);
    *leaving = (beams){{beyond, beyond, beyond}};
}

TY_INLINE void add_moments(ty_sh1 *moments, const beams *own, ty_rgba sum, const float signs[3])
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
    const ty_solver_grid *block = s.block;
    int count = block->grid->size[1], step = descends(&s, 1) ? -1 : 1, y = step < 0 ? count - 1 : 0;
    float signs[3];
    unsigned exits = 0;
    for (int axis = 0; axis < 3; axis++) {
        signs[axis] = (descends(&s, axis) ? -3.f : 3.f) / TY_ORDINATES;
        exits |= 1u << (2 * axis + !descends(&s, axis));
    }
    at[1] = y;
    beams last = enter(&s, 1, at), *plane = s.plane + at[0] * block->strides[0];
    for (ptrdiff_t index = ty_solver_grid_index(block, at); count-- > 0; y += step, index += step) {
        ty_rgba source = s.source ? s.source[index] : (ty_rgba){0}, sigma = block->sigma[index];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            const float *rate = s.rates[i];
            ty_rgba aside =
                source + least_light + rate[0] * s.row[y].along[i] + rate[2] * plane[y].along[i];
            last.along[i] =
                (aside + rate[1] * last.along[i]) * (1 / (sigma + (rate[0] + rate[1] + rate[2])));
        }
        ty_rgba sum = last.along[0] + last.along[1] + last.along[2];
        if (s.mean)
            s.mean[index] += sum / TY_ORDINATES;
        if (s.moments)
            add_moments(&s.moments[index], &last, sum, signs);
        s.row[y] = plane[y] = last;
        unsigned walls = block->blocked[index] & exits;
        if (walls == 0)
            continue;
        beams upright = last, *leaving[] = {&s.row[y], &upright, &plane[y]};
        for (int axis = 0; axis < 3; axis++)
            if (walls >> 2 * axis & 3)
                meet_wall(given, index, axis, leaving[axis]);
        last = upright;
    }
}

static void sweep_octant(sweep *s)
{
    const int *size = s->block->grid->size;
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
    s.plane = TY_NEW_ARRAY(scratch, beams, (size_t)s.block->strides[2]);
    s.row = TY_NEW_ARRAY(scratch, beams, (size_t)s.block->strides[0]);
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            s.rates[i][axis] = (i == axis ? TY_ORDINATE_MAJOR : TY_ORDINATE_MINOR) *
                               (float)(s.block->unit / s.block->cell.at[axis]);
    for (int i = 0; i < TY_OCTANTS; i++) {
        s.octant = downwards_first[i];
        sweep_octant(&s);
    }
}

void ty_sweep_escape(ty_solver_grid *block, ty_arena *scratch)
{
    run((sweep){block, ESCAPE, .mean = block->escape}, scratch);
}

void ty_sweep_outside(ty_solver_grid *block, ty_arena *scratch)
{
    run((sweep){block, OUTSIDE, .mean = block->outside, .moments = block->moments}, scratch);
}

/* The escape probability has served by now, so its array takes the source. */
static const ty_rgba *scatter(ty_solver_grid *block)
{
    for (size_t i = 0; i < block->count; i++) {
        block->escape[i] = block->source[i] + block->scatter[i] * block->mean[i];
        for (int axis = 0; block->blocked[i] && axis < 3; axis++)
            for (int side = 0; side < 2 && block->walls[axis][i]; side++) {
                struct ty_face_side *own = &block->walls[axis][i]->sides[side];
                own->last = own->arriving;
                own->arriving = ty_rgba_all(0);
            }
    }
    return block->escape;
}

void ty_sweep_again(ty_solver_grid *block, ty_arena *scratch)
{
    const ty_rgba *source = scatter(block);
    memcpy(block->mean, block->outside, block->count * sizeof *block->mean);
    run((sweep){block, SCATTERED, source, .mean = block->mean}, scratch);
}

void ty_sweep_last(ty_solver_grid *block, ty_arena *scratch)
{
    run((sweep){block, SCATTERED, scatter(block), .moments = block->moments}, scratch);
}
