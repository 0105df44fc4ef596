/* Sparse volumes in NanoVDB's files. */
#ifndef TY_IMAGE_NANOVDB_H
#define TY_IMAGE_NANOVDB_H

#include "image/grid.h"

/* Reads the box about the active voxels of a float grid. With no name it takes the grid that is
 * called "density", or else the first. Fails with a reason that names the path. */
const ty_grid *ty_nanovdb_read(ty_arena *arena, const char *path, const char *name);

#endif
