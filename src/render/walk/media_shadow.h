/* The optical depth of the volumes between a point and a light. */
#ifndef TY_RENDER_WALK_MEDIA_SHADOW_H
#define TY_RENDER_WALK_MEDIA_SHADOW_H

#include "render/transmittance/media_light.h"
#include "render/walk/flight.h"

typedef struct ty_media_shadow {
    ty_rgba scaled; /* For the flight's width. */
    ty_rgba air;    /* The part of that which is air. */

    /* The true depth, and the part of it that is in forward peaks; see delta_scaling.h. */
    ty_rgba tau, peak;
    float watched_column; /* The column density in the flight's `watched` volume. */
    bool is_opaque;       /* In every channel, with scaling. If so, the depths are not finished. */
} ty_media_shadow;

/* Uses the flight, whose `width` must be set.  */
ty_media_shadow ty_media_shadow_find(ty_flight *flight, const ty_media_light *light, ty_vec3 point,
                                     const ty_light_sample *to_light);

#endif
