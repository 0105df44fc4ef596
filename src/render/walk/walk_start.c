#include "render/walk/walk_start.h"

#include "render/scene/fog_along.h"
#include "render/sky/sky_lookup.h"
#include "render/stream/outlook.h"
#include "render/stream/volume_tracking.h"
#include "render/walk/aim.h"
#include "render/walk/turn.h"

/* Eight starts. */
typedef struct starting {
    ty_ray_packet *rays;
    ty_walk_packet *walks;
    ty_int32x8 medium; /* Its number; -1 on a surface. */
    ty_float8 turn[2];
} starting;

static void load(ty_wavefront *front, starting *own, size_t first, unsigned lanes)
{
    ty_walk_packet *walks = own->walks;
    *own->rays = (ty_ray_packet){.hidden = ty_int32x8_all(TY_HIDDEN_FROM_INDIRECT)};
    *walks = (ty_walk_packet){ty_vec8_grey(ty_float8_keep(ty_mask_of(lanes), ty_float8_all(1))),
                              .share = ty_float8_all(1),
                              .memory = ty_float8_all(1),
                              .deepest = ty_float8_all(1),
                              .flags = ty_int32x8_all(TY_WALK_DARK),
                              .home = ty_int32x8_all(-1)};
    TY_EACH_LANE (lane, lanes) {
        const ty_walk_start *start = &front->starts[first + lane];
        front->scores[first + lane] = (ty_walk_score){0};
        ty_packet_set_ray(own->rays, lane, &start->ray);
        own->rays->footprint[lane] = start->footprint;
        own->medium[lane] = start->medium ? (int32_t)start->medium->medium->number : -1;
        own->turn[0][lane] = start->turn[0], own->turn[1][lane] = start->turn[1];
        walks->number[lane] = (int32_t)(first + lane);
        walks->decay[lane] = start->decay;
        walks->seed[lane] = (int32_t)start->seed;
        walks->surface_group[lane] = (int32_t)start->surface_group;
        if (start->inside)
            ty_walk_set_inside(front, walks, lane, start->inside);
    }
}

/* Each lane takes one of the scene's lights at random. */
static void aim_from_surfaces(const ty_wavefront *front, const starting *own, ty_int32x8 lanes,
                              ty_aim *aim)
{
    const ty_volumes *volumes = front->scene->volumes;
    size_t lights = front->scene->scene->light_count;
    ty_aim_at_glows(aim, volumes, &own->rays->origin, ty_walks_random(own->walks, TY_DRAW_GLOW),
                    lanes);
    if (lights == 0 || !ty_is_worth_aiming(volumes->sharpest))
        return;
    ty_int32x8 numbers =
        ty_float8_truncate(ty_walks_random(own->walks, TY_DRAW_LIGHT) * (float)lights * 0.999999f);
    ty_vec8 towards = {0};
    TY_EACH_KEY (light, numbers, ty_mask_bits(lanes)) {
        ty_chosen_lights way;
        ty_light_at_points(front->scene->scene, (size_t)light.key, &own->rays->origin, &way);
        towards = ty_vec8_pick(ty_mask_of(light.lanes), way.direction, towards);
    }
    ty_aim_at_lights(aim, towards, volumes->sharpest,
                     lanes & (ty_vec8_dot(towards, own->rays->direction) > 0));
}

static void leave_surfaces(const ty_wavefront *front, const starting *own, ty_int32x8 lanes)
{
    ty_aim aim = {0};
    aim_from_surfaces(front, own, lanes, &aim);
    ty_vec8 normal = own->rays->direction, axis = normal;
    ty_float8 mu = ty_float8_sqrt(1 - ty_aim_rest(&aim, own->turn[0]));
    ty_aim_sample(&aim, own->turn[0], &axis, &mu);
    ty_vec8 direction = ty_vec8_about(axis, mu, own->turn[1]);
    ty_aim_density density = ty_aim_density_of(&aim, direction);
    ty_float8 natural = 4 * ty_vec8_dot(direction, normal);
    ty_float8 weight =
        ty_float8_keep(natural > 0, natural / (density.aimed + density.unaimed * natural));
    own->rays->direction = ty_vec8_pick(lanes, direction, normal);
    own->walks->weight = ty_vec8_keep(~lanes | (weight > 0), own->walks->weight);
    own->walks->flags |= lanes & TY_WALK_MEDIA_ONLY;
    TY_EACH_LANE (lane, ty_mask_bits(lanes)) {
        ty_walk_score *score = &front->scores[own->walks->number[lane]];
        score->first.direction = ty_vec8_color_at(&direction, lane);
        score->first.weight = weight[lane];
    }
}

static void leave_medium(const ty_wavefront *front, const starting *own,
                         const ty_vertices *vertices)
{
    const ty_volumes *volumes = front->scene->volumes;
    const ty_medium *medium = vertices->medium;
    ty_walk_packet *walks = own->walks;
    ty_int32x8 lanes = ty_mask_of(vertices->lanes);
    if (volumes->by_medium[medium->number]->grid)
        walks->home = ty_int32x8_pick(lanes, own->medium, walks->home);
    walks->memory =
        ty_float8_pick(lanes, ty_float8_all(ty_maxf(medium->delta.g, 0)), walks->memory);
    walks->forward =
        ty_float8_pick(lanes, ty_float8_all(medium->delta.peak_fraction > 0), walks->forward);
    ty_chosen_lights chosen;
    ty_lights_choose(front->scene, vertices, ty_walks_random(walks, TY_DRAW_LIGHT),
                     front->light_weights, &chosen);
    ty_turning turning = {&volumes->walk_media[medium->number],
                          lanes,
                          .chosen = &chosen,
                          {own->turn[0], own->turn[1]}};
    ty_walks_turn(volumes, &turning, own->rays, walks);
}

/* The zeniths of the starts that are in the clear sky's air. */
static void look_up(const ty_wavefront *front, const starting *own, unsigned lanes,
                    ty_ray_packet *zeniths)
{
    const ty_volume *air = front->scene->clear_sky->volume;
    *zeniths = *own->rays;
    TY_EACH_KEY (media, own->medium, lanes & ty_mask_bits(own->medium >= 0))
        if (front->scene->volumes->by_medium[media.key] == air)
            zeniths->length =
                ty_float8_pick(ty_mask_of(media.lanes), ty_float8_all(INFINITY), zeniths->length);
    if (ty_float8_nonzero(zeniths->length))
        zeniths->direction =
            ty_sky_rays_of(&air->air->layers, &zeniths->origin, zeniths->direction).zenith;
}

static void drop_covered(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    ty_wavefront *front = context;
    for (size_t i = 0; i < packets->count; i++) {
        front->tracks[packets->items[i]].reach = ty_float8_all(volume->air ? 1e-30f : 0);
        front->tracks[packets->items[i]].limit = ty_float8_all(INFINITY);
    }
    ty_volume_track(front->walker->stream, volume,
                    &(ty_tracking){front->shadow_rays, front->tracks, packets});
    for (size_t i = 0; i < packets->count; i++) {
        ty_ray_packet *zeniths = &front->shadow_rays[packets->items[i]];
        zeniths->length =
            ty_float8_keep(front->tracks[packets->items[i]].exit == 0, zeniths->length);
    }
}

/* A walk that has nothing but the clear sky's air above it begins with that sky's light. */
static void begin_with_clear_sky(const ty_wavefront *front, const starting *own, ty_int32x8 open)
{
    if (!ty_mask_bits(open))
        return;
    const ty_clear_sky *sky = front->scene->clear_sky;
    ty_sky_rays rays =
        ty_sky_rays_of(&sky->volume->air->layers, &own->rays->origin, own->rays->direction);
    ty_rgba sources[TY_LANES] = {0};
    ty_clear_sky_add_source(sky, &rays, ty_mask_bits(open), sources);
    own->walks->flags |= open & TY_WALK_RELATIVE;
    TY_EACH_LANE (lane, ty_mask_bits(open))
        ty_walk_add(front, own->walks, lane, TY_SCORE_SUNLIT, sources[lane]);
}

static void leave(const ty_wavefront *front, const starting *own)
{
    TY_EACH_KEY (media, own->medium, ty_mask_bits(ty_walks_live(own->walks))) {
        if (media.key < 0) {
            leave_surfaces(front, own, ty_mask_of(media.lanes));
            continue;
        }
        TY_EACH_KEY (groups, own->walks->surface_group, media.lanes)
            leave_medium(front, own,
                         &(ty_vertices){own->rays,
                                        front->scene->volumes->media->all.items[media.key],
                                        (unsigned)groups.key, .lanes = groups.lanes});
    }
}

void ty_walks_start(ty_wavefront *front, size_t first, size_t count)
{
    const ty_stream_scene *scene = front->scene;
    ty_arena *arena = front->walker->stream->tracer->arena;
    size_t packets = ty_packets_for(count), before = front->waiting_walks.count;
    bool has_sky = scene->clear_sky && !ty_scene_has_fog(scene->scene->graph);
    for (size_t i = 0; i < packets; i++) {
        (void)TY_PUSH(arena, front->waiting_rays);
        (void)TY_PUSH(arena, front->waiting_walks);
    }
    starting all[TY_STREAM_PACKETS];
    for (size_t i = 0; i < packets; i++) {
        size_t left = count - i * TY_LANES;
        unsigned lanes = left < TY_LANES ? (1u << left) - 1 : (1u << TY_LANES) - 1;
        all[i] = (starting){&front->waiting_rays.items[before + i],
                            .walks = &front->waiting_walks.items[before + i]};
        load(front, &all[i], first + i * TY_LANES, lanes);
        if (has_sky)
            look_up(front, &all[i], lanes, &front->shadow_rays[i]);
    }
    ty_float8 roofs[TY_STREAM_PACKETS];
    if (has_sky) {
        ty_packet_list in_air = ty_packets_in_use(front->shadow_rays, packets);
        ty_volumes_visit(scene->volumes, front->shadow_rays, &in_air, drop_covered, front);
        ty_opaque_distances(front->walker->stream, front->shadow_rays, packets, roofs);
    }
    for (size_t i = 0; i < packets; i++) {
        if (has_sky)
            begin_with_clear_sky(front, &all[i],
                                 (front->shadow_rays[i].length > 0) & (roofs[i] == INFINITY));
        leave(front, &all[i]);
    }
}
