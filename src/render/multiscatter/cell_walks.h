/* The walks of one cell of the picture, and what they add to the radiance cache. Their random
 * numbers follow from the cell and the ray's number alone. */
#ifndef TY_RENDER_MULTISCATTER_CELL_WALKS_H
#define TY_RENDER_MULTISCATTER_CELL_WALKS_H

#include "render/multiscatter/cell.h"
#include "render/multiscatter/radiance_cache.h"

/* A cell's first ray only has to find how noisy its walks are. */
enum { TY_FIRST_WALKS = 4, TY_WALKS_PER_RAY = 16 };

typedef struct ty_cell_tracer ty_cell_tracer;

/* The weighted moments of the logarithm of the depth. */
typedef struct ty_depth_moments {
    double weight, sum, squares;
} ty_depth_moments;

/* Some cells of one row. Their sums belong to the calling thread, and are made in the walker's
 * arena. */
typedef struct ty_cell_row {
    ty_radiance_cache *cache;
    ty_cell_tracer **tracer; /* The thread's own; NULL until it is used. */
    ty_walker *walker;
    ty_cell *cells;
    size_t count;
} ty_cell_row;

/* Built for each instruction set. */
typedef struct ty_cell_kernels {
    /* A first look, which adds to the depths of each ratio group, and to the environment's sums. */
    void (*survey)(const ty_cell_row *row, ty_depth_moments depths[TY_RATIO_GROUPS],
                   ty_environment *sums);
    /* Traces rays until each cell has one, and the walks that it is wanted to have. The cells are
     * those of some rows, from this one down. */
    void (*trace)(const ty_cell_row *row, size_t rows);
} ty_cell_kernels;

TY_DECLARE_KERNELS(ty_cell_kernels, ty_cell_kernels);

#endif
