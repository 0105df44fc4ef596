#include "render/stream/shadows.h"

#include "geometry/tolerance.h"
#include "render/sky/sky_lookup.h"
#include "render/stream/surface_hits.h"
#include "render/stream/volume_tracking.h"
#include "render/surface/shadow_ray.h"

typedef struct search {
    ty_stream *stream;
    const ty_ray_packet *rays;
    ty_shadow_packet *shadows;
    /* By packet: the lanes that are not yet blocked, and those that may meet other surfaces. */
    unsigned open[TY_STREAM_PACKETS], unsure[TY_STREAM_PACKETS];
    ty_packet_track tracks[TY_STREAM_PACKETS];
    ty_vec8 columns[TY_STREAM_PACKETS];
} search;

/* The least channel that is above 0, or else INFINITY. */
TY_INLINE ty_float8 faintest(ty_vec8 sigma)
{
    const ty_float8 none = ty_float8_all(INFINITY);
    return ty_vec8_least((ty_vec8){{ty_float8_pick(sigma.at[0] > 0, sigma.at[0], none),
                                    ty_float8_pick(sigma.at[1] > 0, sigma.at[1], none),
                                    ty_float8_pick(sigma.at[2] > 0, sigma.at[2], none)}});
}

/* An ordinary medium does not dim a light that is within it, unless the light asks for that. */
TY_INLINE ty_int32x8 dims(const search *s, const ty_container *container, size_t packet,
                          ty_float8 exit)
{
    if (container->physical)
        return ty_int32x8_all(-1);
    ty_int32x8 asks =
        ty_lights_have(s->stream->shared, s->shadows[packet].light, TY_LIGHT_IS_ATTENUATED);
    return container->solid
               ? asks | (exit < ty_float8_min(s->rays[packet].length,
                                              ty_float8_all(s->stream->shared->farthest)))
               : asks;
}

TY_INLINE ty_int32x8 dimmed_lanes(const search *s, size_t packet, unsigned lanes)
{
    return ty_mask_of(lanes) & (s->rays[packet].length > 0) &
           ty_lights_have(s->stream->shared, s->shadows[packet].light, TY_LIGHT_IS_DIMMED);
}

/* The depth to space is in a table. */
static void add_air(search *s, const ty_volume *volume, size_t packet)
{
    const ty_air *air = volume->air;
    const ty_ray_packet *rays = &s->rays[packet];
    ty_shadow_packet *shadow = &s->shadows[packet];
    ty_int32x8 wanted = dimmed_lanes(s, packet, s->open[packet] | shadow->wants_air);
    if (!ty_mask_bits(wanted))
        return;
    ty_sky_rays from = ty_sky_rays_of(&air->layers, &rays->origin, rays->direction);
    float ground = (float)air->layers.radii.low, top = (float)ty_range_width(air->layers.radii);
    ty_range8 within = ty_range8_in_ball((from.height - top) * (from.height + top + 2 * ground),
                                         from.mu * (from.height + ground));
    wanted &= (within.high > 0) & (within.low < rays->length) &
              dims(s, volume->container, packet, within.high);
    ty_float8 rows = ty_air_rows(air, from.height),
              columns = ty_air_columns(from.mu, ty_sky_rays_horizon(&air->layers, &from));

    unsigned in_table = ty_mask_bits(wanted & (within.low <= 0) & (within.high < rays->length));
    ty_vec8 depths = {0};
    TY_EACH_LANE (lane, in_table)
        ty_vec8_set_color(&depths, lane, ty_air_depth_at(air, rows[lane], columns[lane]));
    TY_EACH_LANE (lane, ty_mask_bits(wanted) & ~in_table) {
        ty_ray ray = ty_packet_ray(rays, lane);
        ty_range along = {ty_maxf(within.low[lane], 0),
                          ty_minf(within.high[lane], rays->length[lane])};
        ty_vec8_set_color(&depths, lane, ty_air_depth_along(&air->layers, &ray, along));
    }
    shadow->air = ty_vec8_add(shadow->air, depths);
}

static void add_columns(search *s, const ty_volume *volume, size_t packet)
{
    const ty_medium *medium = volume->medium->medium;
    ty_shadow_packet *shadow = &s->shadows[packet];
    ty_vec8 columns = ty_vec8_keep(dims(s, volume->container, packet, s->tracks[packet].exit),
                                   s->columns[packet]);
    ty_vec8 sigma = ty_walk_medium_sigma_t(volume->medium, shadow->width);
    shadow->depth = ty_vec8_add(shadow->depth, ty_vec8_mul(columns, sigma));
    shadow->unpeaked = ty_vec8_add(
        shadow->unpeaked, ty_vec8_mul(columns, ty_vec8_color(ty_rgba_of(&medium->delta.sigma_t))));
    shadow->peak += columns.at[1] * medium->delta.forward_peak.g;
    s->open[packet] &= ~ty_mask_bits(ty_vec8_least(shadow->depth) > 0.999f * shadow->limit);
}

/* The column that blocks a ray. If some channel may still get through, the others must be followed
 * until they are opaque. */
TY_INLINE ty_float8 column_limit(const ty_walk_medium *medium, const ty_shadow_packet *shadow)
{
    ty_vec8 sigma = ty_walk_medium_sigma_t(medium, shadow->width);
    ty_float8 left = ty_float8_max(shadow->limit - ty_vec8_least(shadow->depth), ty_float8_all(0));
    if (medium->medium->channels == 1 && !ty_mask_bits(ty_vec8_least(sigma) <= 0))
        return left / ty_vec8_least(sigma);
    ty_float8 least = faintest(sigma);
    return ty_float8_pick(least < INFINITY, (left + TY_SHADOW_LIMIT) / least, least);
}

static void add_volume(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    search *s = context;
    if (volume->air) {
        for (size_t i = 0; i < packets->count; i++)
            add_air(s, volume, packets->items[i]);
        return;
    }
    if (!volume->medium->medium->attenuates)
        return;
    for (size_t i = 0; i < packets->count; i++) {
        size_t packet = packets->items[i];
        s->tracks[packet].reach =
            ty_float8_keep(dimmed_lanes(s, packet, s->open[packet]), s->rays[packet].length);
        s->tracks[packet].limit = column_limit(volume->medium, &s->shadows[packet]);
    }
    ty_volume_columns(s->stream, volume, &(ty_tracking){s->rays, s->tracks, packets}, s->columns);
    for (size_t i = 0; i < packets->count; i++)
        add_columns(s, volume, packets->items[i]);
}

static void start_packet(search *s, ty_ray_packet *rays, size_t packet)
{
    ty_shadow_packet *shadow = &s->shadows[packet];
    shadow->depth = shadow->air = shadow->unpeaked = (ty_vec8){0};
    shadow->peak = ty_float8_all(0);
    rays->hidden = ty_int32x8_all(TY_OBJECT_NO_SHADOW);
    unsigned lanes = ty_mask_bits(rays->length > 0);
    s->open[packet] = 0xff;
    s->unsure[packet] = 0;
    if (lanes == 0)
        return;
    const ty_stream_scene *shared = s->stream->shared;
    ty_simple_hits hits = ty_simple_hits_find(&shared->occluders, rays,
                                              rays->length * (float)(1 - TY_LIGHT_CLEARANCE));
    unsigned filtered =
        lanes & ty_mask_bits(ty_lights_have(shared, shadow->light, TY_LIGHT_IS_FILTERED));
    s->open[packet] = ty_mask_bits(hits.distance == INFINITY) | filtered;
    s->unsure[packet] = hits.unsure | filtered;
}

static void finish_packet(search *s, size_t packet)
{
    ty_shadow_packet *shadow = &s->shadows[packet];
    shadow->unpeaked = ty_vec8_add(shadow->unpeaked, shadow->air);
    shadow->visible = ty_vec8_grey(ty_float8_keep(ty_mask_of(s->open[packet]), ty_float8_all(1)));
    TY_EACH_LANE (lane, s->open[packet] & s->unsure[packet])
        ty_cast_list_add(&s->stream->unsure, s->rays, packet, lane,
                         s->rays[packet].length[lane] * (1 - TY_LIGHT_CLEARANCE));
}

static ty_rgba visibility_of(const search *s, size_t number, ty_occlusion obstacles)
{
    const ty_stream_scene *shared = s->stream->shared;
    struct ty_packet_lane at = s->stream->unsure.lanes[number];
    int32_t index = s->shadows[at.packet].light[at.lane];
    const ty_light *light = &shared->scene->lights[index];
    bool is_plain = !(shared->light_flags[index] & TY_LIGHT_IS_FILTERED) &&
                    light->source.kind != TY_LIGHT_SHADOWLESS;
    if (is_plain && (obstacles.are_opaque || !obstacles.solid))
        return ty_rgba_all(!obstacles.are_opaque);
    const ty_ray *ray = &s->stream->unsure.casts[number].ray;
    ty_rgb visible =
        ty_tracer_shadow(s->stream->tracer, light, ray->origin,
                         &(ty_light_sample){ray->direction, s->rays[at.packet].length[at.lane]});
    return ty_rgba_of(&visible);
}

static void cast_unsure(const search *s)
{
    const ty_cast_list *unsure = &s->stream->unsure;
    ty_occlusion found[TY_STREAM_RAYS];
    TY_KERNEL(ty_cast_kernels)
        .obstacles(s->stream->shared->scene->world, &s->stream->tracer->probe, unsure->casts,
                   unsure->count, found);
    for (size_t i = 0; i < unsure->count; i++)
        ty_vec8_set_color(&s->shadows[unsure->lanes[i].packet].visible, unsure->lanes[i].lane,
                          visibility_of(s, i, found[i]));
    s->stream->casts += unsure->count;
}

/* The cheapest tests come first, and each leaves fewer rays to the next. */
void ty_shadows_find(ty_stream *stream, ty_ray_packet *rays, ty_shadow_packet *shadows,
                     size_t count)
{
    search s;
    s.stream = stream, s.rays = rays, s.shadows = shadows;
    for (size_t i = 0; i < count; i++)
        start_packet(&s, &rays[i], i);
    ty_volumes_visit_all(stream->shared->volumes, rays, count, add_volume, &s);
    stream->unsure.count = 0;
    for (size_t i = 0; i < count; i++)
        finish_packet(&s, i);
    cast_unsure(&s);
}
