#include "render/walk/emission.h"

#include "render/scene/fog_along.h"
#include "render/stream/volume_tracking.h"

void ty_emission_add(const ty_wavefront *front, const ty_walk_packet *walks,
                     const ty_walk_medium *medium, ty_vec8 weight, ty_int32x8 lanes)
{
    ty_vec8 light = ty_vec8_mul(weight, ty_vec8_color(medium->emission));
    ty_int32x8 parts = ty_int32x8_pick(walks->home >= 0, ty_walks_home_part(walks),
                                       ty_int32x8_all(TY_SCORE_OTHER));
    lanes &= ty_walks_lit_by(walks, medium) & (ty_vec8_norm(light) > 0);
    TY_EACH_LANE (lane, ty_mask_bits(lanes))
        ty_walk_add(front, walks, lane, parts[lane], ty_vec8_color_at(&light, lane));
    TY_EACH_LANE (
        lane, ty_mask_bits(lanes & ty_walks_have(walks, TY_WALK_MEDIA_ONLY) & (walks->memory == 1)))
        front->scores[walks->number[lane]].first.emitted += ty_vec8_color_at(&light, lane);
}

/* The fog counts up to where each flight last is in the volume. */
static void dim_by_fog(const ty_wavefront *front, size_t packet, ty_vec8 *weights)
{
    const ty_packet_track *track = &front->tracks[packet];
    TY_EACH_LANE (lane, ty_mask_bits(ty_vec8_norm(*weights) > 0)) {
        ty_ray ray = ty_packet_ray(&front->rays[packet], lane);
        ty_rgba weight = ty_vec8_color_at(weights, lane);
        ty_segment_radiance crossed = {.transmittance = ty_rgb_all(1)};
        ty_cross_fog(front->scene->scene->graph, &ray,
                     ty_minf(track->reach[lane], track->exit[lane]), &crossed, &weight);
        ty_vec8_set_color(weights, lane, weight);
    }
}

static void collect_from(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    ty_wavefront *front = context;
    if (volume->air || ty_rgba_is_black(volume->medium->emission))
        return;
    ty_vec8 columns[TY_STREAM_PACKETS];
    for (size_t i = 0; i < packets->count; i++) {
        size_t packet = packets->items[i];
        front->tracks[packet].reach =
            ty_float8_keep(ty_walks_lit_by(&front->walks[packet], volume->medium),
                           front->flights[packet].distance);
        front->tracks[packet].limit = ty_float8_all(INFINITY);
    }
    ty_volume_columns(front->walker->stream, volume,
                      &(ty_tracking){front->rays, front->tracks, packets}, columns);
    for (size_t i = 0; i < packets->count; i++) {
        size_t packet = packets->items[i];
        ty_vec8 weights = ty_vec8_mul(front->walks[packet].weight, columns[packet]);
        if (ty_scene_has_fog(front->scene->scene->graph))
            dim_by_fog(front, packet, &weights);
        ty_emission_add(front, &front->walks[packet], volume->medium, weights,
                        front->rays[packet].length > 0);
    }
}

void ty_emission_collect(ty_wavefront *front)
{
    if (!front->scene->volumes->emits)
        return;
    ty_packet_list packets = ty_packets_in_use(front->rays, front->count);
    ty_volumes_visit(front->scene->volumes, front->rays, &packets, collect_from, front);
}
