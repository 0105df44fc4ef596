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

/* The first step of that, which looks at no vessel. Returns the depths that the chart covers. */
ty_range ty_sheaf_spread(ty_sheaf *sheaf, const ty_tile_key *key);

/* Finds where a vessel dims a ray between two depths, the first of which is the bulb's. */
void ty_sheaf_find_spans(const ty_sheaf *sheaf, const ty_vessel *vessel, ty_tile_ray *own,
                         ty_range depths);

/* Lays the tile's planes over these depths. */
void ty_sheaf_space_planes(const ty_sheaf *sheaf, ty_tile *tile, ty_range depths);

/* Whether bounds show that no ray meets anything at these depths. */
bool ty_sheaf_is_empty(const ty_sheaf *sheaf, ty_range depths);

#endif
