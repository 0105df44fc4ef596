/* Makes every point of a grid of heights drain to its edge. */
#ifndef TY_GEOMETRY_PITS_H
#define TY_GEOMETRY_PITS_H

#include "geometry/elevations.h"

/* Gives every pit a way out over its lowest pass. The pit is filled by the part `fill` of its
 * depth, and the way is cut for the rest. */
void ty_pits_open(ty_arena *scratch, ty_pool *pool, const ty_elevations *land, float fill);

#endif
