/* Solves the diffuse grids of baked media, level by level. */
#ifndef TY_RENDER_MULTISCATTER_DIFFUSE_SOLVER_H
#define TY_RENDER_MULTISCATTER_DIFFUSE_SOLVER_H

#include "render/multiscatter/diffuse_grid.h"
#include "render/walk/walker.h"

/* Built for each instruction set. */
typedef struct ty_diffuse_kernels {
    /* Solves grids whose `volume` is set. `walkers` has a slot for each worker, NULL until used. */
    void (*solve)(ty_arena *arena, ty_pool *pool, const ty_walk_scene *shared, ty_walker **walkers,
                  ty_diffuse_grid *grids, size_t count);
} ty_diffuse_kernels;

TY_DECLARE_KERNELS(ty_diffuse_kernels, ty_diffuse_kernels);

#endif
