/* The cells that a fluid is solved in. Every field has a value for each, and for one layer of
 * ghost cells all round: along an axis of n cells, 0 and n + 1 are the ghost cells. A component of
 * the velocity stands on its cell's low face (Harlow and Welch, 1965), so its faces run from 1 to n
 * + 1. */
#ifndef TY_FLUID_CELLS_H
#define TY_FLUID_CELLS_H

#include <stddef.h>

#include "base/pool.h"

typedef struct ty_cells {
    int size[3];
    ptrdiff_t step[3];
    size_t count; /* With the ghost cells. */
} ty_cells;

ty_cells ty_cells_of(const int size[3]);

static inline ptrdiff_t ty_cell_at(const ty_cells *cells, int x, int y, int z)
{
    return x + y * cells->step[1] + z * cells->step[2];
}

/* The cells from x = 1 on, by their indices. */
typedef struct ty_row {
    int y, z;
    ptrdiff_t first, end;
} ty_row;

typedef struct ty_reduction {
    double sum, peak;
} ty_reduction;

typedef ty_reduction ty_row_task(const void *context, ty_row row);

/* Calls `task` for the rows of all cells, or of all faces, and totals the results in an order that
 * does not depend on the threads. */
ty_reduction ty_cells_run(const ty_cells *cells, ty_pool *pool, ty_row_task *task,
                          const void *context);
ty_reduction ty_faces_run(const ty_cells *cells, ty_pool *pool, ty_row_task *task,
                          const void *context);

/* The same with the ghost cells, so that the rows start at x = 0 and cover a whole field. */
ty_reduction ty_whole_field_run(const ty_cells *cells, ty_pool *pool, ty_row_task *task,
                                const void *context);

/* For a loop on one thread over cells, or a list of them: checks for cancellation now and then. */
static inline void ty_cells_check_cancel(size_t pass)
{
    if (pass % 4096 == 0)
        ty_check_cancel_here();
}

typedef struct ty_ghost_condition {
    int axis, end; /* The side: 0 is its low end. */
    float factor, constant;
} ty_ghost_condition;

/* Sets each ghost cell of a side to the cell within it times the factor, plus the constant. A
 * cell's value is at `stride` times its index. */
void ty_cells_set_ghosts(const ty_cells *cells, float *field, ptrdiff_t stride,
                         ty_ghost_condition rule);

/* Four floats: a place or a velocity, in cells. */
typedef float ty_float4 __attribute__((vector_size(16)));
typedef int ty_int4 __attribute__((vector_size(16)));

/* A place among the cells' values: the first of the eight about it, and how far it is on from that.
 */
typedef struct ty_stencil {
    ptrdiff_t first;
    ty_float4 part;
} ty_stencil;

static inline ty_float4 ty_float4_pick(ty_int4 mask, ty_float4 yes, ty_float4 no)
{
    return (ty_float4)((mask & (ty_int4)yes) | (~mask & (ty_int4)no));
}

/* A place beyond the ghost cells, or NaN, is brought back to them. */
static inline ty_stencil ty_stencil_at(const ty_cells *cells, ty_float4 place)
{
    ty_float4 last = __builtin_convertvector(
        (ty_int4){cells->size[0], cells->size[1], cells->size[2]}, ty_float4);
    place = ty_float4_pick(place > 0, place, (ty_float4){0});
    place = ty_float4_pick(place < last + 1, place, last + 1);
    ty_int4 whole = __builtin_convertvector(ty_float4_pick(place < last, place, last), ty_int4);
    return (ty_stencil){ty_cell_at(cells, whole[0], whole[1], whole[2]),
                        place - __builtin_convertvector(whole, ty_float4)};
}

static inline ty_float4 ty_stencil_blend(const ty_cells *cells, const ty_float4 *field,
                                         ty_stencil at)
{
    ty_float4 edges[4];
    _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)
    {
        const ty_float4 *pair = field + at.first + i % 2 * cells->step[1] + i / 2 * cells->step[2];
        edges[i] = pair[0] + (pair[1] - pair[0]) * at.part[0];
    }
    ty_float4 near = edges[0] + (edges[1] - edges[0]) * at.part[1];
    return near + (edges[2] + (edges[3] - edges[2]) * at.part[1] - near) * at.part[2];
}

/* The values at a stencil's near corners along z, or with `far` of 1 its far ones. */
static inline ty_float4 ty_stencil_face(const ty_cells *cells, const float *field, ty_stencil at,
                                        int far)
{
    const float *low = field + at.first + far * cells->step[2], *high = low + cells->step[1];
    return (ty_float4){low[0], low[1], high[0], high[1]};
}

static inline float ty_stencil_read(const ty_cells *cells, const float *field, ty_stencil at)
{
    ty_float4 near = ty_stencil_face(cells, field, at, 0);
    ty_float4 face = near + (ty_stencil_face(cells, field, at, 1) - near) * at.part[2];
    float low = face[0] + (face[1] - face[0]) * at.part[0];
    return low + (face[2] + (face[3] - face[2]) * at.part[0] - low) * at.part[1];
}

#endif
