/* The coordinates at which rays can meet a profile. */
#ifndef TY_RENDER_MEDIA_EXTENT_H
#define TY_RENDER_MEDIA_EXTENT_H

#include "render/media/profile.h"

/* Those within the vessel and above any opaque ground. Below the ground a hand-written atmosphere
 * often overflows and wraps, which no table could follow. Sets the profile's `fills`. */
ty_range ty_profile_extent(ty_arena *scratch, ty_profile *profile, const ty_vessel *vessel,
                           const ty_setting *setting);

#endif
