/* Finds the range of a profile's coordinate that rays can reach. */
#ifndef TY_MEDIUM_PROFILE_EXTENT_H
#define TY_MEDIUM_PROFILE_EXTENT_H

#include "medium/density_profile.h"

/* The range that is inside the container and above any opaque ground. Below the ground, a
 * hand-written atmosphere's density often exceeds 1 and wraps around, which no table could follow.
 * Also sets the profile's `fills`. */
ty_range ty_density_profile_extent(ty_arena *scratch, ty_density_profile *profile,
                                   const ty_container *container,
                                   const ty_sampling_context *sampling);

#endif
