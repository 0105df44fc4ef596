/* The light that media emit towards walks. */
#ifndef TY_RENDER_WALK_EMISSION_H
#define TY_RENDER_WALK_EMISSION_H

#include "render/walk/wavefront.h"

#define ty_emission_add TY_KERNEL(ty_emission_add)
#define ty_emission_collect TY_KERNEL(ty_emission_collect)

/* Adds what a medium emits into some lanes. `weight` is the walks', times the column density. */
void ty_emission_add(const ty_wavefront *front, const ty_walk_packet *walks,
                     const ty_walk_medium *medium, ty_vec8 weight, ty_int32x8 lanes);

/* Adds all that volumes other than air emit along the flights. This track-length estimator finds a
 * thin flame in thick smoke, which collisions would seldom meet. */
void ty_emission_collect(ty_wavefront *front);

#endif
