/* Grids of heights, and arithmetic on them. A pool shares it out in strips of rows, which changes
 * no bit. */
#ifndef TY_GEOMETRY_ELEVATIONS_H
#define TY_GEOMETRY_ELEVATIONS_H

#include "base/pool.h"
#include "base/vector.h"

/* In rows, over the unit square. */
typedef struct ty_elevations {
    float *heights;
    size_t columns, rows;
} ty_elevations;

static inline size_t ty_elevations_size(const ty_elevations *land)
{
    return land->columns * land->rows;
}

static inline float *ty_elevations_row(const ty_elevations *land, size_t z)
{
    return &land->heights[z * land->columns];
}

/* All zero. */
ty_elevations ty_elevations_create(ty_arena *arena, ty_pool *pool, size_t columns, size_t rows);

ty_range ty_elevations_range(const ty_elevations *land);

/* The rows from `top` up to `bottom`. */
typedef struct ty_strip {
    size_t number, top, bottom;
} ty_strip;

size_t ty_strip_count(const ty_elevations *land);
ty_strip ty_strip_of(const ty_elevations *land, size_t number);

/* The strip without the grid's first and last rows. */
static inline ty_strip ty_strip_interior(const ty_elevations *land, ty_strip strip)
{
    return (ty_strip){strip.number, strip.top > 0 ? strip.top : 1,
                      ty_fewer(strip.bottom, land->rows - 1)};
}

typedef void ty_strip_task(const void *context, ty_strip strip);

void ty_strips_run(ty_pool *pool, const ty_elevations *land, ty_strip_task *task,
                   const void *context);

/* Adds a multiple of one grid to another of its size, except at the edge. */
void ty_elevations_add(ty_pool *pool, const ty_elevations *land, const ty_elevations *other,
                       float factor);

/* The filter is Catmull and Rom's, widened to the new cells if those are larger. */
ty_elevations ty_elevations_resample(ty_arena *arena, ty_pool *pool, const ty_elevations *land,
                                     size_t columns, size_t rows);

#endif
