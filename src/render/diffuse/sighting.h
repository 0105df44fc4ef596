/* Where the picture looks into each tract, from a sparse set of the camera's rays. */
#ifndef TY_RENDER_DIFFUSE_SIGHTING_H
#define TY_RENDER_DIFFUSE_SIGHTING_H

#include "render/diffuse/tract.h"

/* Sets each tract's bands, densest and surfaces. */
void ty_tracts_sight(ty_arena *arena, const ty_scout *scout);

#endif
