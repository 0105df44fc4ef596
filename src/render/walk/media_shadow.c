#include "render/walk/media_shadow.h"

/* The optical depth that lets nothing through. */
static const float opaque = 10;

static ty_rgba air_depth(const ty_passage *own, const ty_ray *ray, double distance)
{
    const ty_air *air = own->volume->air;
    if (own->along.high >= distance)
        return ty_air_depth_along(&air->layers, ray, own->along);
    ty_vec3 offset = ty_sub(ty_ray_at(ray, own->along.low), air->layers.centre);
    double radius = ty_length(offset);
    return ty_air_depth_to_space(air, radius, ty_dot(offset, ray->direction) / radius);
}

/* The least channel that is not 0, or else 0. */
static float faintest(ty_rgba sigma)
{
    float least = ty_rgba_peak(sigma);
    for (int c = 0; c < 3; c++)
        least = sigma[c] > 0 && sigma[c] < least ? sigma[c] : least;
    return least;
}

/* An ordinary medium does not dim a light that is within it, unless the light asks for that. */
static bool dims(const ty_passage *own, const ty_media_light *light, double distance)
{
    const ty_container *container = own->volume->container;
    return ty_light_point_is_attenuated(light->points, container) ||
           (container->solid && own->along.high < distance);
}

ty_media_shadow ty_media_shadow_find(ty_flight *flight, const ty_media_light *light, ty_vec3 point,
                                     const ty_light_sample *to_light)
{
    ty_media_shadow shadow = {0};
    if (!light->has_occluders || to_light->distance <= 0)
        return shadow;
    flight->ray = (ty_ray){point, to_light->direction};
    ty_flight_begin(flight, to_light->distance, TY_OBJECT_NO_SHADOW);
    for (ty_passage *own = flight->passages.items; own < TY_END(flight->passages); own++) {
        const ty_walk_medium *medium = own->volume->medium;
        if (!dims(own, light, to_light->distance))
            continue;
        if (!medium) {
            shadow.air += air_depth(own, &flight->ray, to_light->distance);
            continue;
        }
        ty_rgba sigma = ty_walk_medium_sigma_t(medium, flight->width);
        float left = opaque - faintest(shadow.scaled);
        if (!medium->medium->attenuates || left <= 0)
            continue;
        ty_rgba column = ty_passage_column(own, &flight->ray, left / faintest(sigma));
        shadow.watched_column += own->volume == flight->watched ? column[0] : 0;
        shadow.scaled += column * sigma;
        shadow.tau += column * medium->sigma_t;
        shadow.peak += column * ty_rgba_of(&medium->medium->delta.forward_peak);
    }
    shadow.scaled += shadow.air;
    shadow.tau += shadow.air;
    shadow.is_opaque = shadow.scaled[0] > 0.99f * opaque && shadow.scaled[1] > 0.99f * opaque &&
                       shadow.scaled[2] > 0.99f * opaque;
    return shadow;
}
