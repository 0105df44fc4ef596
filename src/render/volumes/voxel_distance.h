/* Gives the empty voxels of a grid their distance from any density, so that rays leap over them. */
#ifndef TY_RENDER_VOLUMES_VOXEL_DISTANCE_H
#define TY_RENDER_VOLUMES_VOXEL_DISTANCE_H

#include "render/volumes/voxel_layout.h"

void ty_voxel_grids_mark_empty_space(ty_arena *arena, ty_pool *pool, ty_voxel_grids grids);

#endif
