/* Finds the containers that stand between a light and a point, or a part of a ray. */
#ifndef TY_RENDER_TRANSMITTANCE_OCCLUDING_MEDIA_H
#define TY_RENDER_TRANSMITTANCE_OCCLUDING_MEDIA_H

#include "render/transmittance/state.h"

typedef struct ty_occluding_medium {
    const ty_container *container;
    ty_range along;         /* Bounds its shadow on the ray. */
    double feature_size;    /* The shortest detail of that shadow, along the ray. */
    bool holds_light_point; /* If so, attenuation_start.h applies. */
} ty_occluding_medium;

typedef struct ty_occluding_media {
    const ty_light_point *light_point;
    TY_LIST(ty_occluding_medium) list;

    bool high_frequency;        /* Some container in the list holds a high-frequency medium. */
    bool is_fine_shadow_tinted; /* Some such container dims the channels unequally. */
} ty_occluding_media;

/* Returns false if the lists below would always be empty. */
bool ty_media_may_occlude(const ty_transmittance *shared, const ty_light_point *light_point);

/* The lists live in the thread's scratch arena. */
ty_occluding_media ty_occluding_media_along(ty_transmittance_thread *thread,
                                            const ty_light_point *light_point, const ty_ray *ray,
                                            ty_range range);
ty_occluding_media ty_occluding_media_at(ty_transmittance_thread *thread,
                                         const ty_light_point *light_point, ty_vec3 point);

#endif
