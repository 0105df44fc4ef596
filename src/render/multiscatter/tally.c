#include "render/multiscatter/tally.h"

#include <string.h>

#include "render/multiscatter/glow_light.h"
#include "render/sky/sky_lookup.h"
#include "render/stream/outlook.h"
#include "render/walk/light_choice.h"

/* Where the forward model is below this part of the diffuse one, its light counts as diffuse. No
 * ratio to a model that is nearly 0 could be trusted. */
static const float least_forward = 0.1f;

/* A stream of those of a batch's walks that start on surfaces, or of those that start in media. */
typedef struct selection {
    const ty_walk_batch *batch;
    size_t next; /* The first walk that has not been looked at. */
    size_t count, packets;
    uint32_t numbers[TY_STREAM_RAYS];
    ty_ray_packet rays[TY_STREAM_PACKETS]; /* From the surfaces, or on from the eye. */
} selection;

typedef bool walk_filter(const ty_walk_batch *batch, size_t number);

static bool leaves_surface(const ty_walk_batch *batch, size_t number)
{
    return !batch->starts.items[number].medium && batch->scores.items[number].first.weight > 0;
}

static bool has_medium(const ty_walk_batch *batch, size_t number, bool is_baked)
{
    const ty_walk_start *start = &batch->starts.items[number];
    return start->medium && (start->footprint > 0) == is_baked;
}

static bool leaves_voxels(const ty_walk_batch *batch, size_t number)
{
    return has_medium(batch, number, true);
}

static bool leaves_other_medium(const ty_walk_batch *batch, size_t number)
{
    return has_medium(batch, number, false);
}

/* Takes the next stream, and returns false if there is none. */
TY_INLINE bool select_next(selection *own, walk_filter *wants)
{
    const ty_walk_batch *batch = own->batch;
    for (own->count = 0; own->next < batch->starts.count && own->count < TY_STREAM_RAYS;
         own->next++)
        if (wants(batch, own->next))
            own->numbers[own->count++] = (uint32_t)own->next;
    own->packets = ty_packets_for(own->count);
    for (size_t i = 0; i < own->packets; i++)
        own->rays[i] = (ty_ray_packet){.hidden = ty_int32x8_all(TY_HIDDEN_FROM_INDIRECT)};
    for (size_t i = 0; i < own->count; i++) {
        const ty_walk_start *start = &batch->starts.items[own->numbers[i]];
        ty_ray_packet *rays = &own->rays[i / TY_LANES];
        ty_packet_set_ray(rays, i % TY_LANES, &start->ray);
        if (!start->medium)
            ty_vec8_set_color(&rays->direction, i % TY_LANES,
                              batch->scores.items[own->numbers[i]].first.direction);
        rays->length[i % TY_LANES] = INFINITY;
        rays->footprint[i % TY_LANES] = start->footprint;
    }
    return own->count > 0;
}

static void find_outlooks(ty_stream *stream, selection *own, ty_outlook *outlooks)
{
    memset(outlooks, 0, own->packets * sizeof *outlooks);
    for (size_t i = 0; i < own->count; i++)
        outlooks[i / TY_LANES].distance[i % TY_LANES] =
            own->batch->scores.items[own->numbers[i]].first.distance;
    ty_outlooks_find(stream, own->rays, own->packets, outlooks);
}

void ty_tally_environment(ty_stream *stream, const ty_walk_batch *batch, ty_environment *sums)
{
    ty_outlook outlooks[TY_STREAM_PACKETS];
    selection own;
    for (own.batch = batch, own.next = 0; select_next(&own, leaves_surface);) {
        find_outlooks(stream, &own, outlooks);
        for (size_t i = 0; i < own.count; i++) {
            const ty_walk_score *score = &batch->scores.items[own.numbers[i]];
            const ty_outlook *outlook = &outlooks[i / TY_LANES];
            ty_environment_add(
                sums, ty_environment_bins(own.rays[i / TY_LANES].direction)[i % TY_LANES],
                isinf(outlook->distance[i % TY_LANES]), outlook->opacity[i % TY_LANES],
                score->parts[TY_SCORE_SUNLIT] + score->parts[TY_SCORE_OTHER] -
                    score->first.emitted);
        }
    }
}

/* Eight walks of a selection. */
typedef struct packet {
    const ty_radiance_cache *cache;
    ty_arena *arena;
    const ty_walk_batch *batch;
    const uint32_t *numbers;
    const ty_ray_packet *rays;
    unsigned lanes;
    ty_int32x8 media, groups; /* The numbers of their media, and their surfaces' light groups. */
    ty_float8 knots, decays;
} packet;

static packet packet_of(const ty_radiance_cache *cache, const ty_walker *walker,
                        const selection *all, size_t number)
{
    size_t left = all->count - number * TY_LANES;
    packet own = {cache,
                  walker->stream->tracer->arena,
                  all->batch,
                  all->numbers + number * TY_LANES,
                  &all->rays[number],
                  .lanes = left < TY_LANES ? (1u << left) - 1 : (1u << TY_LANES) - 1};
    ty_float8 depths = {0};
    ty_int32x8 ratio_groups = {0};
    TY_EACH_LANE (lane, own.lanes) {
        const ty_walk_start *start = &all->batch->starts.items[own.numbers[lane]];
        const ty_tally *tally = &all->batch->tallies.items[own.numbers[lane]];
        own.media[lane] = start->medium ? (int32_t)start->medium->medium->number : -1;
        own.groups[lane] = (int32_t)start->surface_group;
        own.decays[lane] = start->decay;
        depths[lane] = tally->depth;
        ratio_groups[lane] = (int32_t)(tally->group - cache->groups);
    }
    TY_EACH_KEY (group, ratio_groups, own.lanes)
        own.knots =
            ty_float8_pick(ty_mask_of(group.lanes),
                           ty_depth_knots_at(&cache->groups[group.key].knots, depths), own.knots);
    return own;
}

TY_INLINE void add(const packet *own, unsigned lane, int number, float knot, ty_rgba found,
                   ty_rgba model)
{
    const ty_tally *tally = &own->batch->tallies.items[own->numbers[lane]];
    ty_ratio_sums *sums =
        ty_ratio_sums_at(&tally->group->fields[number], tally->cell->x, tally->cell->y, own->arena);
    ty_ratio_sums_add(sums, knot, tally->depth, tally->weight * found, tally->weight * model);
}

static void tally_surfaces(const packet *own, const ty_outlook *outlook, const ty_vec8 *glows)
{
    const float least_share = 0.01f;
    ty_int32x8 bins = ty_environment_bins(own->rays->direction);
    TY_EACH_LANE (lane, own->lanes) {
        const ty_walk_score *score = &own->batch->scores.items[own->numbers[lane]];
        ty_rgba found = score->parts[TY_SCORE_SUNLIT] + score->parts[TY_SCORE_OTHER];
        ty_rgba model =
            ty_environment_radiance(&own->cache->environment, bins[lane],
                                    isinf(outlook->distance[lane]), outlook->opacity[lane]) +
            ty_vec8_color_at(glows, lane);
        ty_vec3 normal = own->batch->starts.items[own->numbers[lane]].ray.direction;
        for (int axis = 0; axis < 3; axis++) {
            int facing = 2 * axis + (normal.at[axis] < 0);
            float share = ty_normal_share(normal, facing), weight = share * score->first.weight;
            if (share > least_share)
                add(own, lane, facing, own->knots[lane], found * weight, model * weight);
        }
    }
}

static void tally_other_media(const packet *own)
{
    const ty_clear_sky *sky = own->cache->walk_scene.streams->clear_sky;
    unsigned in_sky = 0;
    TY_EACH_LANE (lane, own->lanes)
        in_sky |=
            (unsigned)((own->batch->tallies.items[own->numbers[lane]].group - own->cache->groups) %
                           TY_RECEIVERS ==
                       TY_RECEIVER_CLEAR_SKY)
            << lane;
    ty_rgba models[TY_LANES] = {0};
    if (in_sky != 0) {
        ty_sky_rays rays =
            ty_sky_rays_of(&sky->volume->air->layers, &own->rays->origin, own->rays->direction);
        ty_clear_sky_add_source(sky, &rays, in_sky, models);
    }
    TY_EACH_LANE (lane, own->lanes) {
        const ty_rgba *parts = own->batch->scores.items[own->numbers[lane]].parts;
        ty_rgba ambient = parts[TY_SCORE_OTHER];
        if (in_sky >> lane & 1)
            add(own, lane, TY_DIFFUSE, own->knots[lane], parts[TY_SCORE_SUNLIT], models[lane]);
        else
            ambient += parts[TY_SCORE_SUNLIT];
        add(own, lane, TY_AMBIENT, own->knots[lane], ambient, ty_rgba_all(1));
    }
}

/* A light for each of eight walks from voxels, as their forward models need it. */
typedef struct forward_light {
    ty_vec8 color;
    ty_float8 cosine;
} forward_light;

static void aim_at_lights(const packet *own, const ty_walker *walker, ty_ray_packet *rays,
                          ty_shadow_packet *shadow, forward_light *light)
{
    const ty_stream_scene *scene = walker->shared.streams;
    ty_int32x8 seeds = {0};
    TY_EACH_LANE (lane, own->lanes)
        seeds[lane] = (int32_t)own->batch->starts.items[own->numbers[lane]].seed;
    *rays = *own->rays;
    rays->length = ty_float8_all(0);
    *shadow = (ty_shadow_packet){.width = ty_float8_all(walker->shared.widest),
                                 ty_float8_all(TY_SHADOW_LIMIT)};
    *light = (forward_light){0};
    TY_EACH_KEY (media, own->media, own->lanes)
        TY_EACH_KEY (groups, own->groups, media.lanes) {
            ty_vertices vertices = {own->rays, scene->volumes->media->all.items[media.key],
                                    (unsigned)groups.key, .lanes = groups.lanes};
            if (!ty_volume_source_of(own->cache, vertices.medium)->source.has_forward)
                continue;
            ty_chosen_lights chosen;
            ty_lights_choose(scene, &vertices, ty_random8(seeds, ty_int32x8_all(0), TY_DRAW_LIGHT),
                             walker->wavefront->light_weights, &chosen);
            ty_int32x8 lanes = ty_mask_of(groups.lanes) & (ty_vec8_norm(chosen.color) > 0);
            ty_shadow_rays_aim(rays, shadow, &chosen, lanes);
            light->color = ty_vec8_pick(lanes, chosen.color, light->color);
        }
    light->cosine = ty_vec8_dot(own->rays->direction, rays->direction);
}

/* What the diffuse grid holds where the walks forgot their directions. */
static ty_float8 expected_deep(const packet *own, const ty_diffuse_grid *grid, unsigned lanes)
{
    ty_nodes points = own->rays->origin;
    unsigned deep = 0;
    TY_EACH_LANE (lane, lanes) {
        const ty_walk_score *score = &own->batch->scores.items[own->numbers[lane]];
        if (ty_rgba_is_black(score->deep.weight))
            continue;
        ty_nodes_set(&points, (int)lane, score->deep.point);
        deep |= 1u << lane;
    }
    return ty_diffuse_grid_read(grid, TY_DIFFUSE_RADIANCE, &points, deep);
}

static void tally_voxels(const packet *own, const ty_lane_group *media,
                         const ty_shadow_packet *shadow, const forward_light *light)
{
    const ty_medium *medium = own->cache->walk_scene.streams->volumes->media->all.items[media->key];
    const ty_volume_source *source = ty_volume_source_of(own->cache, medium);
    ty_float8 diffuse =
        ty_diffuse_grid_read(source->diffuse, TY_DIFFUSE_TO_EYE, &own->rays->origin, media->lanes);
    ty_float8 deep = expected_deep(own, source->diffuse, media->lanes), share = {0},
              peak_knots = ty_forward_knots(shadow->peak);
    ty_vec8 forward = {0};
    if (source->source.has_forward) {
        forward = ty_vec8_mul(ty_vec8_mul(light->color, shadow->visible),
                              ty_vec8_transmittance(shadow->unpeaked));
        forward = ty_vec8_scale(forward,
                                ty_forward_model(medium, light->cosine, shadow->peak, own->decays));
        share = ty_vec8_norm(forward) /
                (ty_vec8_norm(forward) + 3 * least_forward * ty_float8_abs(diffuse) + 1e-20f);
    }
    TY_EACH_LANE (lane, media->lanes) {
        const ty_walk_score *score = &own->batch->scores.items[own->numbers[lane]];
        const ty_tally *tally = &own->batch->tallies.items[own->numbers[lane]];
        const ty_rgba *parts = score->parts;
        ty_rgba model = ty_rgba_all(diffuse[lane]), expected = score->deep.weight * deep[lane];
        tally->cell->deep += tally->weight * parts[TY_SCORE_DEEP];
        tally->cell->expected += tally->weight * expected;
        expected *= own->cache->deep_gain;
        if (source->source.has_forward)
            add(own, lane, TY_FORWARD, peak_knots[lane], parts[TY_SCORE_FORWARD] * share[lane],
                ty_vec8_color_at(&forward, lane));
        float knot = own->knots[lane];
        add(own, lane, TY_DEEP, knot, parts[TY_SCORE_DEEP] - expected + model, model);
        add(own, lane, TY_DIFFUSE, knot,
            parts[TY_SCORE_FORWARD] * (1 - share[lane]) + parts[TY_SCORE_DIFFUSE] + expected,
            model);
        add(own, lane, TY_AMBIENT, knot, parts[TY_SCORE_SUNLIT] + parts[TY_SCORE_OTHER],
            ty_rgba_all(1));
    }
}

static void tally_surface_stream(const ty_radiance_cache *cache, const ty_walker *walker,
                                 selection *all)
{
    ty_outlook outlooks[TY_STREAM_PACKETS];
    ty_vec8 glows[TY_STREAM_PACKETS];
    find_outlooks(walker->stream, all, outlooks);
    ty_glow_radiances(walker->stream, all->rays, all->packets, NULL, glows);
    for (size_t i = 0; i < all->packets; i++) {
        packet own = packet_of(cache, walker, all, i);
        tally_surfaces(&own, &outlooks[i], &glows[i]);
    }
}

/* The walker's own shadow rays are free by now. */
static void tally_voxel_stream(const ty_radiance_cache *cache, const ty_walker *walker,
                               const selection *all)
{
    ty_wavefront *front = walker->wavefront;
    packet packets[TY_STREAM_PACKETS];
    forward_light lights[TY_STREAM_PACKETS];
    for (size_t i = 0; i < all->packets; i++) {
        packets[i] = packet_of(cache, walker, all, i);
        aim_at_lights(&packets[i], walker, &front->shadow_rays[i], &front->shadows[i], &lights[i]);
    }
    ty_shadows_find(walker->stream, front->shadow_rays, front->shadows, all->packets);
    for (size_t i = 0; i < all->packets; i++)
        TY_EACH_KEY (media, packets[i].media, packets[i].lanes)
            tally_voxels(&packets[i], &media, &front->shadows[i], &lights[i]);
}

void ty_tally_ratios(const ty_radiance_cache *cache, ty_walker *walker, const ty_walk_batch *batch)
{
    selection all;
    all.batch = batch;
    for (all.next = 0; select_next(&all, leaves_surface);)
        tally_surface_stream(cache, walker, &all);
    for (all.next = 0; select_next(&all, leaves_voxels);)
        tally_voxel_stream(cache, walker, &all);
    for (all.next = 0; select_next(&all, leaves_other_medium);)
        for (size_t i = 0; i < all.packets; i++) {
            packet own = packet_of(cache, walker, &all, i);
            tally_other_media(&own);
        }
}
