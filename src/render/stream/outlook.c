#include "render/stream/outlook.h"

#include "render/stream/surface_hits.h"
#include "render/stream/volume_tracking.h"

/* The optical depth beyond which media count as opaque. */
static const float opaque = 6;

void ty_opaque_distances(ty_stream *stream, const ty_ray_packet *rays, size_t count,
                         ty_float8 *distances)
{
    const ty_solid *world = stream->shared->scene->world;
    ty_probe *probe = &stream->tracer->probe;
    ty_cast_list *unsure = &stream->unsure;
    unsure->count = 0;
    for (size_t i = 0; i < count; i++) {
        ty_float8 reach = ty_float8_keep(rays[i].length > 0, ty_float8_all(INFINITY));
        distances[i] = ty_float8_all(INFINITY);
        if (!ty_float8_nonzero(reach))
            continue;
        ty_simple_hits hits = ty_simple_hits_find(&stream->shared->occluders, &rays[i], reach);
        distances[i] = hits.distance;
        TY_EACH_LANE (lane, hits.unsure)
            ty_cast_list_add(unsure, rays, i, lane, INFINITY);
    }
    ty_hit hits[TY_STREAM_RAYS];
    TY_KERNEL(ty_cast_kernels).nearest(world, probe, unsure->casts, unsure->count, hits);
    for (size_t i = 0; i < unsure->count; i++)
        distances[unsure->lanes[i].packet][unsure->lanes[i].lane] =
            (float)(!hits[i].leaf ? INFINITY
                    : hits[i].leaf->label.opaque
                        ? hits[i].distance
                        : ty_opaque_distance(world, probe, &unsure->casts[i].ray,
                                             (ty_range){hits[i].distance, INFINITY}));
    stream->casts += unsure->count;
}

/* Until the end, each outlook's `opacity` holds its optical depth. */
typedef struct search {
    ty_stream *stream;
    const ty_ray_packet *rays;
    ty_outlook *outlooks;
    ty_packet_track tracks[TY_STREAM_PACKETS];
} search;

static void add_volume(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    search *s = context;
    ty_float8 rate = ty_volume_rate(volume, ty_float8_all(0));
    if (rate[0] == 0)
        return;
    for (size_t i = 0; i < packets->count; i++) {
        s->tracks[packets->items[i]].reach = s->rays[packets->items[i]].length;
        s->tracks[packets->items[i]].limit = opaque / rate;
    }
    ty_volume_track(s->stream, volume, &(ty_tracking){s->rays, s->tracks, packets});
    for (size_t i = 0; i < packets->count; i++)
        s->outlooks[packets->items[i]].opacity += rate * s->tracks[packets->items[i]].column;
}

void ty_outlooks_find(ty_stream *stream, ty_ray_packet *rays, size_t count, ty_outlook *outlooks)
{
    search s;
    s.stream = stream, s.rays = rays, s.outlooks = outlooks;
    ty_int32x8 in_use[TY_STREAM_PACKETS];
    ty_float8 found[TY_STREAM_PACKETS];
    for (size_t i = 0; i < count; i++) {
        in_use[i] = rays[i].length > 0;
        rays[i].length = ty_float8_keep(~(outlooks[i].distance > 0), rays[i].length);
    }
    ty_opaque_distances(stream, rays, count, found);
    for (size_t i = 0; i < count; i++) {
        ty_int32x8 is_known = in_use[i] & (outlooks[i].distance > 0);
        outlooks[i] =
            (ty_outlook){.distance = ty_float8_pick(is_known, outlooks[i].distance, found[i])};
        rays[i].length = ty_float8_keep(outlooks[i].distance < INFINITY, outlooks[i].distance);
    }
    ty_volumes_visit_all(stream->shared->volumes, rays, count, add_volume, &s);
    for (size_t i = 0; i < count; i++) {
        ty_float8 depth = outlooks[i].opacity;
        ty_float8 opacity = depth * ty_mean_transmittance(depth);
        outlooks[i].opacity =
            ty_float8_pick(outlooks[i].distance < INFINITY, opacity, ty_float8_all(1));
        rays[i].length = ty_float8_keep(in_use[i], outlooks[i].distance);
    }
}
