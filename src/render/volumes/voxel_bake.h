/* Fills the voxels of grids that have been laid out. */
#ifndef TY_RENDER_VOLUMES_VOXEL_BAKE_H
#define TY_RENDER_VOLUMES_VOXEL_BAKE_H

#include "render/volumes/voxel_layout.h"

/* Returns the number of voxels. */
size_t ty_voxel_grids_bake(ty_arena *arena, ty_pool *pool, ty_voxel_grids grids,
                           ty_prepass *prepass);

#endif
