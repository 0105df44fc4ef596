/* Chooses the frames, boxes and voxel sizes of the grids, from what the camera sees. */
#ifndef TY_RENDER_VOLUMES_VOXEL_LAYOUT_H
#define TY_RENDER_VOLUMES_VOXEL_LAYOUT_H

#include "medium/media.h"
#include "render/scene/render_scene.h"
#include "render/volumes/voxel_grid.h"

typedef TY_LIST(ty_voxel_grid *) ty_voxel_grids;

/* Each grid has its medium set, and gets all else but its voxels. One that holds nothing gets no
 * levels. They share a budget of voxels that follows the picture's size and the tolerance. */
void ty_voxel_grids_lay_out(ty_arena *arena, const ty_render_scene *scene, const ty_media *media,
                            ty_voxel_grids grids);

#endif
