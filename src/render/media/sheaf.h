/* The rays of one tile of a light grid, and where each is inside the vessel. */
#ifndef TY_RENDER_MEDIA_SHEAF_H
#define TY_RENDER_MEDIA_SHEAF_H

#include "render/media/tile.h"

typedef struct ty_tile_ray {
    ty_ray ray;           /* Its parameter is the depth. */
    double stretch;       /* Length for each unit of depth. */
    ty_range *span, *end; /* The depths inside the vessel that are still to come. */
} ty_tile_ray;

typedef struct ty_sheaf {
    ty_media_cursor *cursor;
    const ty_volume *volume;
    const ty_bulb *bulb;
    double cell;
    double spacing; /* Of the planes that are nearest to the camera. */
    ty_tile_ray rays[TY_TILE_RAYS];
} ty_sheaf;

/* Completes a sheaf that has its cursor, volume and bulb, and returns the depths at which its rays
 * may meet anything. Sets the tile's entries, from `arena`, if it needs them. */
ty_range ty_sheaf_aim(ty_sheaf *sheaf, ty_arena *arena, ty_tile *tile);

/* Whether bounds show that no ray meets anything at these depths. */
bool ty_sheaf_is_empty(const ty_sheaf *sheaf, ty_range depths);

#endif
