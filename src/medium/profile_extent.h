/* The coordinates at which rays can meet a profile. */
#ifndef TY_MEDIUM_PROFILE_EXTENT_H
#define TY_MEDIUM_PROFILE_EXTENT_H

#include "medium/density_profile.h"

/* Those within the container and above any opaque ground. Below the ground a hand-written
 * atmosphere often overflows and wraps, which no table could follow. Sets the profile's `fills`. */
ty_range ty_density_profile_extent(ty_arena *scratch, ty_density_profile *profile,
                                   const ty_container *container,
                                   const ty_sampling_context *sampling);

#endif
