/* Marks the voxels that are near a surface or in another volume. Through all others, a walk need
 * look at nothing else. */
#ifndef TY_RENDER_WALK_VOXEL_OBSTACLES_H
#define TY_RENDER_WALK_VOXEL_OBSTACLES_H

#include "render/walk/volumes.h"

/* Sets `obstructed` in the levels of the volumes' grids. Air does not count. */
void ty_voxel_obstacles_mark(const ty_volumes *volumes, ty_pool *pool);

#endif
