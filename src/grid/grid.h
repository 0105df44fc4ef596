/* A three-dimensional grid of densities. It is immutable once made. */
#ifndef TY_GRID_GRID_H
#define TY_GRID_GRID_H

#include "base/pool.h"
#include "base/transform.h"
#include "grid/sparse.h"

enum { TY_GRID_MOST_SIDE = 65535 };

enum { TY_PERIODIC_BITS = 6, TY_PERIODIC_SIDE = 1 << TY_PERIODIC_BITS };

/* Where a grid lies in its file's world. Such a grid has a margin of background on every side, as
 * wide as interpolation reaches. */
typedef struct ty_grid_placement {
    ty_matrix to_index; /* From the world, to where voxel i has its centre at i. */
    ty_box extent;      /* In the world, about the cells of the active voxels. */
    float background;   /* The value all about the grid. */
} ty_grid_placement;

/* In each order below, x varies fastest, then y. */
typedef struct ty_grid {
    size_t size[3];      /* Voxels along x, y and z; at least 1. */
    const float *values; /* All the voxels, or NULL if they are sparse. */
    ty_sparse sparse;
    size_t start[3];  /* Where the first voxel is among the sparse ones. */
    float excess;     /* How far the greatest value is above 1, or else 0. */
    float noise_cell; /* In a table of noise, the voxels across one cell of it; else 0. */

    /* Only for a cube of TY_PERIODIC_SIDE voxels that repeats through all space, and else NULL: the
     * values in steps of 1 / 255, which stay in a processor's cache. Each stands beside the next
     * along y, so that one load reads a square. Rows and planes end with their first again. */
    const uint8_t (*periodic)[2];

    const ty_grid_placement *placement; /* NULL if the grid fills the unit cube. */
} ty_grid;

/* Where a new grid's voxels come from. A tile is named by its first voxel. */
typedef struct ty_grid_source {
    size_t size[3];
    void *context;

    /* False only if the tile is all 0. It is asked of each tile in order, before any is filled. */
    bool (*holds)(void *context, const size_t corner[3]);

    /* Gives values of 0 or more. Those beyond the grid's size are not used. `scratch` is the
     * worker's, or NULL if there is no pool. */
    void (*fill)(void *context, const size_t corner[3], float *tile, ty_arena *scratch);

    bool always_sparse;
} ty_grid_source;

/* The grid is sparse if it is large and mostly empty. With no pool, tiles are filled in order.
 * Fails if the size is beyond the limits. */
const ty_grid *ty_grid_make(ty_arena *arena, const ty_grid_source *source, ty_pool *pool);

static inline float ty_grid_at(const ty_grid *grid, size_t x, size_t y, size_t z)
{
    if (grid->values)
        return grid->values[(z * grid->size[1] + y) * grid->size[0] + x];
    x += grid->start[0], y += grid->start[1], z += grid->start[2];
    return ty_tile_voxel(ty_sparse_tile_at(&grid->sparse, x, y, z), x, y, z);
}

#endif
