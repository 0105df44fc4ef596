/* Lights as media see them: one sample point each, or a few for an area light. */
#ifndef TY_RENDER_TRANSMITTANCE_MEDIA_LIGHT_H
#define TY_RENDER_TRANSMITTANCE_MEDIA_LIGHT_H

#include "medium/medium.h"
#include "render/scene/light.h"

typedef struct ty_light_point {
    const ty_light *light;
    uint32_t number; /* Among the points of all lights. */
    ty_vec3 position;

    /* If the light is directional, it shines along `axis` from the plane through `position`. */
    ty_vec3 axis, across[2];

    /* Whether it has media_attenuation; see attenuation_start.h. */
    bool attenuated;
} ty_light_point;

/* A light and its sample points. */
typedef struct ty_media_light {
    const ty_light *light;
    const ty_light_point *points;
    size_t point_count;
    const ty_convex *cone; /* It lights nothing outside this. May be NULL. */
    bool lights_media;
    bool has_occluders; /* Some medium may attenuate it. */
} ty_media_light;

ty_media_light *ty_media_lights_make(ty_arena *arena, const ty_light *lights, size_t count,
                                     const ty_sampling_context *sampling);

static inline ty_light_sample ty_light_point_sample(const ty_light_point *light_point,
                                                    ty_vec3 point)
{
    ty_vec3 offset = ty_sub(light_point->position, point);
    if (light_point->light->directional)
        return (ty_light_sample){ty_negate(light_point->axis), -ty_dot(offset, light_point->axis)};
    return (ty_light_sample){ty_unit(offset), ty_length(offset)};
}

/* Whether the container attenuates the light all the way to its source. */
static inline bool ty_light_point_is_attenuated(const ty_light_point *light_point,
                                                const ty_container *container)
{
    return light_point->attenuated || container->physical;
}

/* Whether some of the light's rays may start inside the container. */
bool ty_light_point_is_within(const ty_light_point *light_point, const ty_container *container);

#endif
