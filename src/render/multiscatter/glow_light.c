#include "render/multiscatter/glow_light.h"

#include "render/sampling/sampling.h"

static bool lights_surfaces(const ty_glow *glow)
{
    return glow->medium->medium->orders != TY_ORDERS_ONE;
}

static ty_rgba radiance_of(ty_passage *passage, const ty_ray *ray)
{
    const ty_walk_medium *medium = passage->volume->medium;
    double across = ty_min(ty_range_width(passage->along), 4 * passage->volume->glow->radius);
    float enough = (float)ty_min(across * medium->medium->peak_density, 1e30);
    ty_rgba column = ty_passage_column(passage, ray, enough);
    for (int c = 0; c < 3; c++)
        if (medium->sigma_t[c] > 0)
            column[c] = -expm1f(-medium->sigma_t[c] * column[c]) / medium->sigma_t[c];
    return medium->emission * column;
}

ty_rgba ty_glow_radiance(ty_walker *walker, const ty_glow *glow, const ty_ray *ray, double reach)
{
    ty_flight *flight = &walker->flight;
    ty_rgba sum = {0};
    if (flight->volumes->glows.count == 0)
        return sum;
    flight->ray = *ray;
    ty_flight_begin(flight, reach, TY_HIDDEN_FROM_INDIRECT);
    for (ty_passage *own = flight->passages.items; own < TY_END(flight->passages); own++) {
        const ty_glow *met = own->volume->glow;
        if (!met || (glow && met != glow) || !lights_surfaces(met))
            continue;
        ty_glow_cone within = ty_glow_cone_from(met, ray->origin);
        if (glow || 1 - ty_dot(ray->direction, within.axis) <= within.width)
            sum += radiance_of(own, ray);
    }
    return sum;
}

static double distance_to(const ty_glow *glow, ty_vec3 point)
{
    return ty_max(ty_length(ty_sub(glow->centre, point)), glow->radius);
}

static double light_of(const ty_glow *glow, ty_vec3 point)
{
    return lights_surfaces(glow) ? glow->intensity / pow(distance_to(glow, point), 2) : 0;
}

ty_glow_rays ty_glow_rays_from(const ty_volumes *volumes, ty_vec3 point, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < volumes->glows.count; i++)
        total += light_of(&volumes->glows.items[i], point);
    return (ty_glow_rays){volumes, point, total > 0 ? count : 0, total, volumes->glows.items, 0};
}

ty_glow_ray ty_glow_rays_at(ty_glow_rays *rays, size_t index)
{
    const double golden_ratio = 0.6180339887498949;
    double step = rays->total / (double)rays->count, target = ((double)index + 0.5) * step;
    double light = light_of(rays->glow, rays->point);
    while (rays->before + light <= target && rays->glow + 1 < TY_END(rays->volumes->glows)) {
        rays->before += light;
        light = light_of(++rays->glow, rays->point);
    }
    ty_glow_cone within = ty_glow_cone_from(rays->glow, rays->point);
    double cosine = 1 - within.width * (target - rays->before) / light;
    return (ty_glow_ray){
        ty_direction_about(within.axis, cosine, fmod((double)index * golden_ratio, 1)),
        (float)(within.width / 2 * step / light), distance_to(rays->glow, rays->point)};
}
