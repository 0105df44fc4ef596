#include "render/walk/walk.h"

#include "render/scene/fog_along.h"
#include "render/scene/sky.h"
#include "render/sky/sky_lookup.h"
#include "render/walk/collision.h"
#include "render/walk/emission.h"
#include "render/walk/flight.h"
#include "render/walk/sorting.h"
#include "render/walk/walk_matt.h"
#include "render/walk/walk_start.h"
#include "render/walk/walk_surface.h"

/* Past this optical depth a shadow ray plays Russian roulette, so that it need not be followed far.
 */
static const float sure_shadow = 2.5f;

/* Adds the clear sky's radiance along some lanes' rays from these distances on, times a sign. A ray
 * may start outside the air. */
static void add_clear_sky(const ty_wavefront *front, size_t packet, unsigned lanes,
                          ty_float8 distance, float sign)
{
    const ty_clear_sky *sky = front->scene->clear_sky;
    const ty_air_layers *layers = &sky->volume->air->layers;
    const ty_walk_packet *walks = &front->walks[packet];
    ty_vec8 direction = front->rays[packet].direction;
    ty_nodes points = front->rays[packet].origin;
    ty_nodes_move(&points, ty_vec8_scale(direction, distance));
    ty_sky_rays rays = ty_sky_rays_of(layers, &points, direction);
    float ground = (float)layers->radii.low, top = (float)ty_range_width(layers->radii);
    if (lanes & ty_mask_bits(rays.height > top)) {
        ty_range8 within = ty_range8_in_ball((rays.height - top) * (rays.height + top + 2 * ground),
                                             rays.mu * (rays.height + ground));
        lanes &= ty_mask_bits(within.high > 0);
        ty_nodes_move(&points,
                      ty_vec8_scale(direction, ty_float8_max(within.low, ty_float8_all(0))));
        rays = ty_sky_rays_of(layers, &points, direction);
    }
    ty_rgba radiance[TY_LANES] = {0};
    ty_clear_sky_add_radiance(sky, &rays, lanes, radiance);
    TY_EACH_LANE (lane, lanes)
        ty_walk_add(front, walks, lane, TY_SCORE_SUNLIT,
                    ty_vec8_color_at(&walks->weight, lane) * radiance[lane] * sign);
}

/* The clear sky is a control variate: it is added where the open sky begins, and taken away again
 * where the walk turns to something else. */
static void cross_open_sky(ty_wavefront *front, size_t packet, ty_int32x8 live)
{
    const ty_flight_packet *flight = &front->flights[packet];
    ty_walk_packet *walks = &front->walks[packet];
    ty_int32x8 was = live & ty_walks_have(walks, TY_WALK_RELATIVE),
               stays = was & (flight->open == 0);
    ty_int32x8 is = live & (flight->open < INFINITY) & (flight->distance >= flight->open);
    if (ty_mask_bits(was & ~stays))
        add_clear_sky(front, packet, ty_mask_bits(was & ~stays), ty_float8_all(0), -1);
    if (ty_mask_bits(is & ~stays))
        add_clear_sky(front, packet, ty_mask_bits(is & ~stays), ty_float8_keep(is, flight->open),
                      1);
    walks->flags = (walks->flags & ~TY_WALK_RELATIVE) | (is & TY_WALK_RELATIVE);
}

static void cross_fog(ty_wavefront *front, size_t packet)
{
    ty_walk_packet *walks = &front->walks[packet];
    TY_EACH_LANE (lane, ty_mask_bits(front->rays[packet].length > 0)) {
        ty_ray ray = ty_packet_ray(&front->rays[packet], lane);
        ty_rgba weight = ty_vec8_color_at(&walks->weight, lane);
        ty_segment_radiance crossed = {.transmittance = ty_rgb_all(1)};
        ty_rgba light = ty_cross_fog(front->scene->scene->graph, &ray,
                                     front->flights[packet].distance[lane], &crossed, &weight);
        ty_vec8_set_color(&walks->weight, lane, weight);
        if (!(walks->flags[lane] & TY_WALK_MEDIA_ONLY))
            ty_walk_add(front, walks, lane, TY_SCORE_OTHER, light);
    }
}

/* Walks end where they leave the scene. So do those that collect only the media's light, at a
 * simple solid. Returns the lanes that meet any other surface. */
static unsigned end_walks(ty_wavefront *front, size_t packet, ty_int32x8 live)
{
    const ty_flight_packet *flight = &front->flights[packet];
    ty_walk_packet *walks = &front->walks[packet];
    ty_int32x8 media_only = ty_walks_have(walks, TY_WALK_MEDIA_ONLY);
    ty_int32x8 escapes = live & (flight->end == TY_FLIGHT_ESCAPES),
               hits = live & (flight->end == TY_FLIGHT_HITS);
    ty_int32x8 blocked = hits & media_only & ~ty_mask_of(flight->simple.unsure);
    TY_EACH_LANE (lane, ty_mask_bits(escapes & ~media_only)) {
        ty_vec3 direction = ty_vec8_vector_at(&front->rays[packet].direction, lane);
        ty_walk_add(front, walks, lane, TY_SCORE_OTHER,
                    ty_vec8_color_at(&walks->weight, lane) *
                        ty_sky_radiance(front->scene->scene->sky, &direction));
    }
    walks->weight = ty_vec8_keep(live & ~escapes & ~blocked, walks->weight);
    return ty_mask_bits(hits & ~blocked);
}

static void end_flights(ty_wavefront *front, size_t packet)
{
    const ty_flight_packet *flight = &front->flights[packet];
    ty_ray_packet *rays = &front->rays[packet];
    ty_walk_packet *walks = &front->walks[packet];
    ty_int32x8 live = ty_walks_live(walks), collides = live & (flight->end >= 0);
    front->walker->counts.flights += (size_t)__builtin_popcount(ty_mask_bits(live));
    if (front->scene->clear_sky)
        cross_open_sky(front, packet, live);
    if (ty_scene_has_fog(front->scene->scene->graph))
        cross_fog(front, packet);
    unsigned hits = end_walks(front, packet, live);

    ty_nodes_move(&rays->origin,
                  ty_vec8_scale(rays->direction, ty_float8_keep(collides, flight->distance)));
    front->shadow_rays[packet] = *rays;
    front->shadow_rays[packet].length = front->shadows[packet].width = ty_float8_all(0);
    front->shadows[packet].light = ty_int32x8_all(0);
    front->pending[packet] = (ty_pending_light){0};
    TY_EACH_KEY (volumes, flight->end, ty_mask_bits(collides))
        ty_walks_collide(front, packet, &front->scene->volumes->list.items[volumes.key],
                         volumes.lanes);
    hits &= ~ty_walks_meet_matt(front, packet, hits);
    TY_EACH_LANE (lane, hits)
        ty_walk_meet_surface(front, packet, lane);

    front->walker->counts.shadow_rays +=
        (size_t)__builtin_popcount(ty_float8_nonzero(front->shadow_rays[packet].length));
    ty_shadow_packet *shadow = &front->shadows[packet];
    front->shadow_rays[packet].width = ty_float8_max(shadow->width, rays->width);
    shadow->limit = sure_shadow - ty_float8_log(ty_walks_random(walks, TY_DRAW_SHADOW));
    shadow->wants_air = ty_mask_bits(ty_walks_have(walks, TY_WALK_RELATIVE) &
                                     ty_lights_have(front->scene, shadow->light, TY_LIGHT_IS_SUN) &
                                     (front->shadow_rays[packet].length > 0));
}

/* What a sun would give in the clear sky, where only the air and the ground are in its way. */
static ty_vec8 clear_sunlight(const ty_wavefront *front, size_t packet)
{
    const ty_air_layers *layers = &front->scene->clear_sky->volume->air->layers;
    const ty_shadow_packet *shadow = &front->shadows[packet];
    ty_sky_rays rays = ty_sky_rays_of(layers, &front->shadow_rays[packet].origin,
                                      front->shadow_rays[packet].direction);
    return ty_vec8_keep(ty_mask_of(shadow->wants_air) & ty_sky_rays_clear_ground(layers, &rays),
                        ty_vec8_transmittance(shadow->air));
}

static void add_pending_light(ty_wavefront *front, size_t packet)
{
    const ty_shadow_packet *shadow = &front->shadows[packet];
    const ty_pending_light *pending = &front->pending[packet];
    ty_walk_packet *walks = &front->walks[packet];
    ty_float8 survived =
        ty_float8_max(ty_vec8_least(shadow->depth) - sure_shadow, ty_float8_all(0));
    ty_vec8 passed = ty_vec8_mul(
        shadow->visible, ty_vec8_transmittance(ty_vec8_sub(ty_vec8_add(shadow->depth, shadow->air),
                                                           ty_vec8_grey(survived))));
    if (shadow->wants_air != 0)
        passed = ty_vec8_sub(passed, clear_sunlight(front, packet));
    ty_vec8 light = ty_vec8_mul(pending->light, passed);
    ty_int32x8 is_lit = ty_vec8_norm(light) > 0;
    walks->flags &= ~(is_lit & (ty_vec8_peak(passed) > 0.01f) & TY_WALK_DARK);
    TY_EACH_LANE (lane, ty_mask_bits(is_lit)) {
        ty_rgba *parts = front->scores[walks->number[lane]].parts,
                own = ty_vec8_color_at(&light, lane);
        parts[TY_SCORE_FORWARD] += own * pending->forward[lane];
        parts[pending->part[lane]] += own * (1 - pending->forward[lane]);
    }
}

static void count_event(ty_walk_packet *walks)
{
    walks->events += 1;
    ty_int32x8 is_long = walks->events > TY_LONG_WALK;
    if (!ty_mask_bits(is_long))
        return;
    ty_float8 survival = ty_long_walk_survival(walks->events);
    ty_float8 gain =
        ty_float8_keep(ty_walks_random(walks, TY_DRAW_LONG_WALK) < survival, 1 / survival);
    walks->weight = ty_vec8_pick(is_long, ty_vec8_scale(walks->weight, gain), walks->weight);
}

static void advance(ty_wavefront *front)
{
    for (size_t i = 0; i < front->count; i++)
        count_event(&front->walks[i]);
    ty_flights_find(front);
    ty_emission_collect(front);
    ty_walks_sort(front);
    for (size_t i = 0; i < front->count; i++)
        end_flights(front, i);
    ty_shadows_find(front->walker->stream, front->shadow_rays, front->shadows, front->count);
    for (size_t i = 0; i < front->count; i++)
        add_pending_light(front, i);
}

/* Drops the packets in which every walk has ended. */
static void drop_ended(ty_wavefront *front)
{
    for (size_t i = front->count; i-- > 0;)
        if (!ty_mask_bits(ty_walks_live(&front->walks[i])) && i != --front->count) {
            front->rays[i] = front->rays[front->count];
            front->walks[i] = front->walks[front->count];
        }
}

/* Adds packets of the walks that wait, and then of those that have not started. Returns how many
 * have started now. */
static size_t refill(ty_wavefront *front, size_t started, size_t count)
{
    drop_ended(front);
    while (front->count < TY_STREAM_PACKETS &&
           (front->waiting_walks.count > 0 || started < count)) {
        if (front->waiting_walks.count == 0) {
            size_t more = count - started < TY_STREAM_RAYS ? count - started : TY_STREAM_RAYS;
            ty_walks_start(front, started, more);
            started += more;
        }
        front->rays[front->count] = front->waiting_rays.items[--front->waiting_rays.count];
        front->walks[front->count++] = front->waiting_walks.items[--front->waiting_walks.count];
    }
    return started;
}

static ty_wavefront *wavefront_of(ty_walker *walker)
{
    if (walker->wavefront)
        return walker->wavefront;
    ty_arena *arena = walker->stream->tracer->arena;
    ty_wavefront *front = walker->wavefront = TY_NEW(arena, ty_wavefront);
    ty_wavefront_use(front, front->sets);
    front->walker = walker;
    front->scene = walker->shared.streams;
    front->light_weights = TY_NEW_ARRAY(arena, ty_float8, front->scene->scene->light_count);
    TY_PUSH(arena, front->interiors) = NULL;
    return front;
}

void ty_walks_run(ty_walker *walker, const ty_walk_start *starts, size_t count,
                  ty_walk_score *scores)
{
    if (count == 0)
        return;
    ty_tracer *tracer = walker->stream->tracer;
    ty_interior_stack **spare = tracer->interior_pool.spare;
    ty_wavefront *front = wavefront_of(walker);
    front->starts = starts;
    front->scores = scores;
    front->interiors.count = 1;
    for (size_t started = refill(front, 0, count); front->count > 0;
         started = refill(front, started, count)) {
        ty_check_cancel(tracer->arena->errors);
        advance(front);
    }
    tracer->interior_pool.spare = spare;
    walker->counts.walks += count;
    for (ty_walk_score *score = scores; score < scores + count; score++) {
        ty_rgba sum = {0};
        for (int i = 0; i < TY_SCORE_PARTS; i++)
            sum += score->parts[i];
        if (!isfinite(ty_rgba_norm(sum)))
            *score = (ty_walk_score){0};
    }
}
