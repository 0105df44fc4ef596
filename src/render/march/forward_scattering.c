#include "render/march/forward_scattering.h"

#include "render/march/blurred_sky.h"
#include "render/scene/fog_along.h"

static ty_rgb through_fog(const ty_march_state *march, ty_rgb radiance, double distance)
{
    const ty_scene *graph = march->thread->marcher->scene->graph;
    if (!march->query->in_fog || !ty_scene_has_fog(graph))
        return radiance;
    return ty_seen_through(ty_fog_along(graph, march->query->segment, distance, NULL), radiance);
}

/* The medium with a forward peak that is nearest to a distance, from this side of it; or NULL. */
static const ty_active_medium *last_with_peak(ty_active_media media, double distance)
{
    const ty_active_medium *last = NULL;
    for (size_t i = 0; i < media.count; i++) {
        const ty_medium_iterator *own = &media.items[i]->iterator;
        if (own->medium->delta.peak_fraction > 0 && media.items[i]->radiance_source &&
            own->along.low < distance &&
            (!last ||
             ty_min(own->along.high, distance) >= ty_min(last->iterator.along.high, distance)))
            last = media.items[i];
    }
    return last;
}

/* The blurred view of a surface is the cached radiance where the ray last leaves such a medium. */
static ty_rgb blurred_surface(const ty_march_state *march, ty_active_media media, double distance)
{
    const ty_active_medium *last = last_with_peak(media, distance);
    ty_rgb radiance = ty_rgb_all(0);
    if (!last)
        return radiance;
    const ty_ray *ray = &march->ray.ray;
    double t = ty_min(last->iterator.along.high, distance);
    ty_nodes nodes;
    ty_cached_radiance cached;
    ty_rule_place(march->rule, ray, (ty_range){t, t}, &nodes);
    last->radiance_source->lookup(last->radiance_source, &nodes, 1, ray->direction, &cached);
    for (int c = 0; c < 3; c++)
        radiance.at[c] = fmaxf(cached.mean[c][0] + cached.flow[c][0], 0);
    return through_fog(march, radiance, t);
}

ty_segment_radiance ty_forward_scattering_resolve(const ty_march_state *march,
                                                  ty_active_media media)
{
    ty_segment_radiance sum = march->integral;
    if (ty_rgb_peak(march->peak) == 0 || ty_rgb_peak(sum.transmittance) == 0)
        return sum;
    double length = march->query->segment->length;
    const ty_blurred_sky *sky = march->thread->marcher->blurred_sky;
    ty_rgb behind =
        isinf(length) ? through_fog(march, ty_blurred_sky_at(sky, march->ray.ray.direction), length)
                      : blurred_surface(march, media, length);
    for (int c = 0; c < 3; c++) {
        float scattered = sum.transmittance.at[c] * -expm1f(-march->peak.at[c]);
        sum.radiance.at[c] += scattered * behind.at[c];
        sum.transmittance.at[c] -= scattered;
    }
    return sum;
}

void ty_forward_scattering_in_froxels(const ty_march_state *march, ty_active_media media,
                                      const ty_panel_nodes *nodes, ty_froxel_batch *batch)
{
    if (!march->thread->marcher->blurred_sky)
        return;
    ty_rgb behind = blurred_surface(march, media, batch->along.high);
    for (int c = 0; c < 3; c++) {
        ty_float8 peak = march->peak.at[c] + ty_running_sum(nodes->peak[c]);
        ty_float8 scattered = batch->transmittance[c] * (1 - ty_float8_exp(-peak));
        batch->radiance[c] += scattered * behind.at[c];
        batch->transmittance[c] -= scattered;
    }
}
