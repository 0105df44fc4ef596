#include "render/march/light_segment.h"

#include "medium/ray_interval.h"

/* A panel may be this many times as long as its distance from a light. */
static const double crowding = 6;

static void place_light(ty_light_segment *lighting, const ty_ray *ray)
{
    const ty_light *light = lighting->media_light->light;
    ty_vec3 offset = ty_sub(light->source.position, ray->origin);
    lighting->closest = ty_dot(offset, ray->direction);
    lighting->miss = ty_length(ty_cross(offset, ray->direction));
    lighting->cosine = -ty_dot(light->source.axis, ray->direction);
    double least = light->fades
                       ? light->source.fade_distance / 2
                       : 1e-3 * ty_min(ty_range_width(lighting->lit), fabs(lighting->closest));
    lighting->core = light->directional
                         ? INFINITY
                         : ty_max(ty_max(lighting->miss, least), 1e-9 * lighting->lit.high);
}

static ty_light_segment make_lighting(ty_media_cursor *cursor, const ty_media_light *media_light,
                                      const ty_ray *ray, const ty_lit_intervals *shafts)
{
    ty_light_segment lighting = {
        .media_light = media_light, .lit = shafts->items[0].along, .shaft_count = shafts->count};
    lighting.shafts =
        ty_arena_copy(cursor->scratch, shafts->items, shafts->count, sizeof(ty_lit_interval));
    for (size_t i = 1; i < shafts->count; i++)
        lighting.lit = ty_range_join(lighting.lit, shafts->items[i].along);
    place_light(&lighting, ray);

    ty_occluding_media *occluders =
        TY_NEW_ARRAY(cursor->scratch, ty_occluding_media, media_light->light_point_count);
    for (size_t i = 0; i < media_light->light_point_count; i++)
        occluders[i] =
            ty_occluding_media_of_stretch(cursor, &media_light->light_points[i], ray, lighting.lit);
    lighting.occluders = occluders;
    return lighting;
}

ty_light_segments ty_light_segments_find(ty_media_cursor *cursor, const ty_segment *segment,
                                         ty_visibility_query query)
{
    const ty_range stretch = query.along;
    const ty_light_set *set = &cursor->media->scene->light_sets[segment->lights];
    ty_light_segments light_segments = {
        .items = TY_NEW_ARRAY(cursor->scratch, ty_light_segment, set->count)};
    for (size_t i = 0; i < set->count; i++) {
        const ty_media_light *media_light = &cursor->media->media_lights[set->lights[i]];
        query.light = set->lights[i];
        query.along =
            media_light->cone ? ty_convex_clip(media_light->cone, &segment->ray, stretch) : stretch;
        if (!media_light->lights_media || !(query.along.low < query.along.high))
            continue;
        const ty_lit_intervals *shafts = ty_visibility_along(cursor->shadows, &query);
        light_segments.high_frequency |= !ty_visibility_was_simple(cursor->shadows);
        if (shafts->count == 0)
            continue;
        ty_light_segment lighting = make_lighting(cursor, media_light, &segment->ray, shafts);
        light_segments.noisy |= lighting.occluders->noisy;
        light_segments.items[light_segments.count++] = lighting;
    }
    return light_segments;
}

double ty_light_segment_panel(const ty_light_segment *lighting, double t)
{
    double ahead = lighting->closest - t;
    return ty_max(ahead > 0 ? ahead * crowding / (1 + crowding) : -ahead * crowding,
                  crowding * lighting->core);
}
