/* The containers that stand between a stretch of a ray and a bulb. */
#ifndef TY_RENDER_TRANSMITTANCE_OCCLUDING_MEDIA_H
#define TY_RENDER_TRANSMITTANCE_OCCLUDING_MEDIA_H

#include "render/march/state.h"

typedef struct ty_occluding_medium {
    const ty_container *container;
    ty_range along;         /* It shades no other part of the ray. */
    double feature;         /* The least length of ray on which its shadow may come and go. */
    bool holds_light_point; /* And so does not dim its light before the first wall; see wall.h. */
} ty_occluding_medium;

typedef struct ty_occluding_media {
    const ty_light_point *light_point;
    TY_LIST(ty_occluding_medium) list;

    bool noisy; /* Some blocker holds a noisy medium. */
} ty_occluding_media;

/* False if the lists below would be empty wherever they were asked for. */
bool ty_occluding_media_may_dim(const ty_media *media, const ty_light_point *light_point);

/* The lists live in the cursor's scratch arena. */
ty_occluding_media ty_occluding_media_of_stretch(ty_media_cursor *cursor,
                                                 const ty_light_point *light_point,
                                                 const ty_ray *ray, ty_range stretch);
ty_occluding_media ty_occluding_media_of_point(ty_media_cursor *cursor,
                                               const ty_light_point *light_point, ty_vec3 point);

#endif
