/* The density between a point and a bulb, for media of no special form.
 *
 * It is read from a quadtree of tiles, built on demand. A tile is
 * replaced by four where it is too coarse, down to the size of a pixel at the point. What is read
 * depends on the point alone, never on which tiles were built before or on whether they were kept.
 */
#ifndef TY_RENDER_TRANSMITTANCE_DEEP_SHADOW_MAP_H
#define TY_RENDER_TRANSMITTANCE_DEEP_SHADOW_MAP_H

#include "base/simd.h"
#include "render/march/state.h"

/* Adds the integral of each channel of the density, for the points whose bit is set in `wanted`. */
void TY_KERNEL(ty_deep_shadow_map_add)(ty_media_cursor *cursor, const ty_medium *medium,
                                       const ty_light_point *light_point, const ty_nodes *points,
                                       unsigned wanted, ty_float8 columns[3]);

#endif
