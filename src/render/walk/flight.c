#include "render/walk/flight.h"

#include "render/scene/fog_along.h"
#include "render/sky/sky_lookup.h"
#include "render/stream/volume_tracking.h"

/* The optical depths to the next tentative collisions in a volume. */
TY_INLINE ty_float8 free_paths(const ty_wavefront *front, const ty_volume *volume, size_t packet)
{
    unsigned number = (unsigned)(volume - front->scene->volumes->list.items);
    return -ty_float8_log(ty_walks_random(&front->walks[packet], TY_DRAW_VOLUMES + 2 * number));
}

static void take_collisions(ty_wavefront *front, const ty_volume *volume,
                            const ty_packet_list *packets)
{
    ty_volume_track(front->walker->stream, volume,
                    &(ty_tracking){front->rays, front->tracks, packets});
    ty_int32x8 number = ty_int32x8_all((int32_t)(volume - front->scene->volumes->list.items));
    for (size_t i = 0; i < packets->count; i++) {
        const ty_packet_track *track = &front->tracks[packets->items[i]];
        ty_flight_packet *flight = &front->flights[packets->items[i]];
        ty_int32x8 collides = track->cell >= 0;
        flight->distance = ty_float8_pick(collides, track->distance, flight->distance);
        flight->end = ty_int32x8_pick(collides, number, flight->end);
        flight->cell = ty_int32x8_pick(collides, track->cell, flight->cell);

        flight->exit = ty_float8_max(track->exit, flight->exit);
    }
}

static void cross_volume(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    ty_wavefront *front = context;
    if (ty_volume_rate(volume, ty_float8_all(0))[0] == 0)
        return;
    for (size_t i = 0; i < packets->count; i++) {
        size_t packet = packets->items[i];
        front->tracks[packet].reach = front->flights[packet].distance;
        front->tracks[packet].limit =
            free_paths(front, volume, packet) / ty_volume_rate(volume, front->walks[packet].width);
    }
    take_collisions(front, volume, packets);
}

/* Saves the tally from casting the first rays from surfaces again. */
static void note_first_hits(const ty_wavefront *front, size_t packet, unsigned lanes)
{
    const ty_flight_packet *flight = &front->flights[packet];
    unsigned cast_singly = flight->simple.unsure & ty_mask_bits(flight->simple.distance < INFINITY);
    TY_EACH_LANE (lane, lanes)
        if (!(cast_singly >> lane & 1) || front->hits[flight->hit[lane]].leaf->label.opaque)
            front->scores[front->walks[packet].number[lane]].first.distance =
                flight->simple.distance[lane];
}

TY_INLINE ty_int32x8 are_first(const ty_walk_packet *walks)
{
    return (walks->events == 1) & ty_walks_have(walks, TY_WALK_MEDIA_ONLY);
}

static void find_hits(ty_wavefront *front)
{
    ty_stream *stream = front->walker->stream;
    ty_cast_list *unsure = &stream->unsure;
    unsure->count = 0;
    for (size_t i = 0; i < front->count; i++) {
        ty_flight_packet *flight = &front->flights[i];
        ty_float8 reach = ty_float8_keep(
            ty_walks_live(&front->walks[i]),
            ty_float8_pick(are_first(&front->walks[i]), ty_float8_all(INFINITY), flight->distance));
        flight->simple = ty_simple_hits_find(&front->scene->occluders, &front->rays[i], reach);
        flight->hit = ty_int32x8_all(0);
        TY_EACH_LANE (lane, flight->simple.unsure)
            ty_cast_list_add(unsure, front->rays, i, lane, reach[lane]);
    }
    TY_KERNEL(ty_cast_kernels)
        .nearest(front->scene->scene->world, &stream->tracer->probe, unsure->casts, unsure->count,
                 front->hits + 1);
    for (size_t i = 0; i < unsure->count; i++) {
        ty_flight_packet *flight = &front->flights[unsure->lanes[i].packet];
        const ty_hit *hit = &front->hits[i + 1];
        flight->hit[unsure->lanes[i].lane] = (int32_t)i + 1;
        flight->simple.distance[unsure->lanes[i].lane] =
            hit->leaf ? (float)hit->distance : INFINITY;
    }
    stream->casts += unsure->count;
}

static void meet_surfaces(ty_wavefront *front, size_t packet)
{
    ty_flight_packet *flight = &front->flights[packet];
    ty_int32x8 live = ty_walks_live(&front->walks[packet]),
               is_first = are_first(&front->walks[packet]);
    note_first_hits(front, packet, ty_mask_bits(live & is_first));
    ty_int32x8 hits = (flight->simple.distance < INFINITY) &
                      (~is_first | (flight->simple.distance < flight->distance));
    flight->distance = ty_float8_pick(hits, flight->simple.distance, flight->distance);
    flight->end = ty_int32x8_pick(hits, ty_int32x8_all(TY_FLIGHT_HITS), flight->end);
}

/* The clear sky holds for the rest of a ray that has left all else behind, unless that meets the
 * even ground. */
static void find_open_sky(ty_wavefront *front, size_t packet)
{
    const ty_ray_packet *rays = &front->rays[packet];
    ty_flight_packet *flight = &front->flights[packet];
    ty_int32x8 escapes = (flight->end == TY_FLIGHT_ESCAPES) & (rays->length > 0);
    if (!ty_mask_bits(escapes))
        return;
    const ty_air_layers *layers = &front->scene->clear_sky->volume->air->layers;
    ty_nodes points = rays->origin;
    ty_nodes_move(&points, ty_vec8_scale(rays->direction, flight->exit));
    ty_sky_rays rest = ty_sky_rays_of(layers, &points, rays->direction);
    flight->open = ty_float8_pick(escapes & ty_sky_rays_clear_ground(layers, &rest), flight->exit,
                                  flight->open);
}

/* Most flights are too short or too steep for the air to have enough optical depth. */
static bool may_collide_in_air(ty_wavefront *front, const ty_volume *volume, size_t packet)
{
    const ty_ray_packet *rays = &front->rays[packet];
    ty_packet_track *track = &front->tracks[packet];
    ty_float8 distance = front->flights[packet].distance;
    track->limit = free_paths(front, volume, packet);
    ty_int32x8 may = (rays->length > 0) & (track->limit < distance * volume->air->most_rate);
    if (!ty_mask_bits(may))
        return false;
    ty_sky_rays from = ty_sky_rays_of(&volume->air->layers, &rays->origin, rays->direction);
    may &= track->limit * from.mu < volume->air->zenith_depth;
    track->reach = ty_float8_keep(may, distance);
    return ty_mask_bits(may);
}

void ty_flights_find(ty_wavefront *front)
{
    const ty_stream_scene *scene = front->scene;
    for (size_t i = 0; i < front->count; i++) {
        ty_flight_packet *flight = &front->flights[i];
        ty_int32x8 in_media =
            ty_walks_live(&front->walks[i]) & ~ty_walks_have(&front->walks[i], TY_WALK_IN_SOLID);
        front->rays[i].length = ty_float8_keep(in_media, ty_float8_all(INFINITY));
        flight->distance = flight->open = ty_float8_all(INFINITY);
        flight->end = ty_int32x8_all(TY_FLIGHT_ESCAPES);
        front->rays[i].width = ty_walks_ray_width(&front->walks[i]);
        flight->exit = ty_float8_all(0);
    }
    ty_packet_list packets = ty_packets_in_use(front->rays, front->count);
    ty_volumes_visit(scene->volumes, front->rays, &packets, cross_volume, front);

    const ty_volume *air = scene->volumes->own_air;
    bool has_sky = scene->clear_sky && !ty_scene_has_fog(scene->scene->graph);
    find_hits(front);
    packets.count = 0;
    for (size_t i = 0; i < front->count; i++) {
        meet_surfaces(front, i);
        if (has_sky)
            find_open_sky(front, i);
        if (air && may_collide_in_air(front, air, i))
            packets.items[packets.count++] = (uint8_t)i;
    }
    if (air)
        take_collisions(front, air, &packets);
}
