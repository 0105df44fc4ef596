/* The error of interpolating in a tile: how large it is, and how to lessen it. */
#ifndef TY_RENDER_MEDIA_TILE_ERROR_H
#define TY_RENDER_MEDIA_TILE_ERROR_H

#include "render/media/tile.h"

/* Whether a tile that holds values misses the tolerance. */
bool ty_tile_is_coarse(const ty_tile *tile, const ty_volume *volume, const ty_lamp *lamp,
                       double tolerance);

/* Moves the values of one plane so that straight lines between them have no bias. */
void ty_tile_sharpen(float *plane, size_t channels);

#endif
