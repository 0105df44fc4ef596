/* Many vessels taken as one, so that the cost of a picture hardly grows with their number.
 *
 * They are not probed, and get no tables. One stand-in casts the shadow of them all: its light grid
 * holds their summed optical depth. */
#ifndef TY_RENDER_FROXEL_CROWD_H
#define TY_RENDER_FROXEL_CROWD_H

#include "render/media/tile.h"

/* If the finite vessels are more than a few, marks as crowded all but those that are far larger
 * than the rest, and puts the stand-in in their place among the casters. */
void ty_crowd_form(ty_arena *arena, ty_media *media);

/* ty_tile_build() for the stand-in's volume. */
ty_tile *ty_crowd_tile_build(ty_arena *arena, ty_media_cursor *cursor, const ty_volume *volume,
                             const ty_bulb *bulb, const ty_tile_key *key);

/* The length that a crowded volume is sampled at, where the picture is fine enough to show it. */
static inline double ty_crowd_grain(const ty_volume *volume)
{
    return volume->steps / TY_OCTET;
}

#endif
