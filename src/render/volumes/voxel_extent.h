/* Finds the frame in which a density is baked, and the box in it that holds the density. */
#ifndef TY_RENDER_VOLUMES_VOXEL_EXTENT_H
#define TY_RENDER_VOLUMES_VOXEL_EXTENT_H

#include "medium/media.h"
#include "render/volumes/voxel_grid.h"

/* Sets the grid's frame and extent from its medium. */
void ty_voxel_grid_find_extent(ty_voxel_grid *grid, const ty_media *media, ty_probe *probe);

#endif
