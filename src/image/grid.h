/* A three-dimensional grid of densities, from a df3 file. It is immutable once read. */
#ifndef TY_IMAGE_GRID_H
#define TY_IMAGE_GRID_H

#include "base/arena.h"

typedef struct ty_grid {
    size_t size[3];      /* Voxels along x, y and z; at least 1. */
    const float *values; /* From 0 to 1; x varies fastest, then y. */
} ty_grid;

/* Reads a df3 file of 8, 16 or 32 bits a voxel. Fails with a reason that names the path. */
const ty_grid *ty_grid_read(ty_arena *arena, const char *path);

static inline float ty_grid_at(const ty_grid *grid, size_t x, size_t y, size_t z)
{
    return grid->values[(z * grid->size[1] + y) * grid->size[0] + x];
}

#endif
