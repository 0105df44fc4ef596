/* The two steps of an image pyramid (Burt and Adelson 1983), with the cubic B-spline.
 *
 * Each is the other's transpose. So if amounts and areas are both reduced, and their ratio is
 * expanded, the total is conserved and an even image stays even, at its edges too. */
#ifndef TY_BASE_PYRAMID_H
#define TY_BASE_PYRAMID_H

#include "base/arena.h"
#include "base/rgba.h"

/* One level: four numbers in each cell, row after row. */
typedef struct ty_level {
    int width, height;
    ty_rgba *cells;
} ty_level;

/* All zero. */
ty_level ty_level_create(ty_arena *arena, int width, int height);

static inline size_t ty_level_size(const ty_level *level)
{
    return (size_t)level->width * (size_t)level->height;
}

/* A side's length at the next level. It stops shrinking at 2. */
static inline int ty_level_halved(int side)
{
    return side / 2 + 1;
}

/* Shares each cell's amounts out among the cells of a new level. Each of its sides is the same as
 * before, or halved. */
ty_level ty_level_reduce(ty_arena *arena, const ty_level *fine, int width, int height);

/* Fills `fine` with values that are interpolated from such a level. */
void ty_level_expand(const ty_level *coarse, ty_level *fine);

/* Adds those values to one row. */
void ty_level_expand_row(const ty_level *coarse, const ty_level *fine, int y);

#endif
