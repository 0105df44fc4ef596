#include "render/march/light_segment.h"

#include "geometry/tolerance.h"
#include "medium/ray_interval.h"

/* A panel may be this many times as long as its distance from a light. */
static const double max_length_ratio = 6;

static void place_light(ty_light_segment *segment, const ty_ray *ray)
{
    const ty_light *light = segment->media_light->light;
    ty_vec3 offset = ty_sub(light->source.position, ray->origin);
    segment->closest = ty_dot(offset, ray->direction);
    segment->miss = ty_length(ty_cross(offset, ray->direction));
    segment->cosine = -ty_dot(light->source.axis, ray->direction);
    double least = light->fades
                       ? light->source.fade_distance / 2
                       : 1e-3 * ty_min(ty_range_width(segment->lit), fabs(segment->closest));
    segment->core = light->directional
                        ? INFINITY
                        : ty_max(ty_max(segment->miss, least), 1e-9 * segment->lit.high);
}

static ty_light_segment make_segment(ty_march_thread *thread, const ty_media_light *media_light,
                                     const ty_ray *ray, const ty_lit_intervals *intervals)
{
    ty_light_segment segment = {.media_light = media_light,
                                .lit = intervals->items[0].along,
                                .interval_count = intervals->count};
    segment.intervals =
        ty_arena_copy(thread->scratch, intervals->items, intervals->count, sizeof(ty_lit_interval));
    for (size_t i = 1; i < intervals->count; i++)
        segment.lit = ty_range_join(segment.lit, intervals->items[i].along);
    place_light(&segment, ray);

    ty_occluding_media *occluders =
        TY_NEW_ARRAY(thread->scratch, ty_occluding_media, media_light->point_count);
    for (size_t i = 0; i < media_light->point_count; i++)
        occluders[i] = ty_occluding_media_along(thread->transmittance, &media_light->points[i], ray,
                                                segment.lit);
    segment.occluders = occluders;
    return segment;
}

typedef struct search {
    ty_march_thread *thread;
    const ty_ray *ray;
    ty_lit_interval whole;
    ty_light_segments segments;
} search;

static void add_segment(search *s, const ty_media_light *light, const ty_lit_intervals *intervals)
{
    ty_light_segment segment = make_segment(s->thread, light, s->ray, intervals);
    s->segments.high_frequency_shadow |= segment.occluders->high_frequency;
    s->segments.has_area |= light->point_count > 1;
    s->segments.items[s->segments.count++] = segment;
}

static void add_unshaded(void *context, const ty_media_light *light)
{
    search *s = context;
    add_segment(s, light, &(ty_lit_intervals){&s->whole, 1, 1});
}

static bool is_unshaded(const ty_lit_intervals *intervals, ty_range along)
{
    const ty_lit_interval *first = intervals->items;
    const ty_rgb *passed = &first->transmittance;
    return intervals->count == 1 && passed->r == 1 && passed->g == 1 && passed->b == 1 &&
           ty_range_width(first->along) >= (1 - TY_LIGHT_CLEARANCE) * ty_range_width(along);
}

ty_light_segments ty_light_segments_find(ty_march_thread *thread, ty_light_set lights,
                                         ty_visibility_query query)
{
    const ty_range along = query.along;
    search s = {thread,
                &query.ray,
                {along, ty_rgb_all(1)},
                {.items = TY_NEW_ARRAY(thread->scratch, ty_light_segment, lights.count)}};
    ty_light_cut cut = ty_light_cut_begin(thread->scratch, thread->marcher->light_tree);
    for (size_t i = 0; i < lights.count; i++) {
        const ty_media_light *media_light =
            &thread->marcher->transmittance->media_lights[lights.lights[i]];
        query.light = lights.lights[i];
        query.along =
            media_light->cone ? ty_convex_clip(media_light->cone, &query.ray, along) : along;
        if (!media_light->lights_media || !(query.along.low < query.along.high))
            continue;
        const ty_lit_intervals *intervals = ty_visibility_along(thread->visibility, &query);
        s.segments.high_frequency |= !ty_visibility_was_simple(thread->visibility);
        if (intervals->count > 0 &&
            !(is_unshaded(intervals, along) && ty_light_cut_take(&cut, query.light)))
            add_segment(&s, media_light, intervals);
    }
    ty_light_cut_visit(&cut, &query.ray, add_unshaded, &s);
    return s.segments;
}

double ty_light_segment_panel(const ty_light_segment *segment, double t)
{
    double ahead = segment->closest - t;
    return ty_max(ahead > 0 ? ahead * max_length_ratio / (1 + max_length_ratio)
                            : -ahead * max_length_ratio,
                  max_length_ratio * segment->core);
}
