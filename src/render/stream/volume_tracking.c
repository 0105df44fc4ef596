#include "render/stream/volume_tracking.h"

#include <stdlib.h>

#include "render/stream/voxel_tracking.h"

/* Up to this many volumes are tried one by one, and more through their BVH. */
enum { FEW_VOLUMES = 4 };

typedef struct search {
    const ty_volumes *volumes;
    const ty_ray_packet *rays;
    ty_volume_visitor *visit;
    void *context;
} search;

static void visit_items(const search *s, size_t first, size_t count, const ty_packet_list *packets)
{
    for (size_t i = first; i < first + count; i++)
        s->visit(s->context, &s->volumes->list.items[s->volumes->bvh.items[i]], packets);
}

static void visit_node(const search *s, const ty_bvh_node *node, const ty_packet_list *packets)
{
    for (int child = 0; child < TY_BVH_WIDTH; child++) {
        ty_box box = ty_bvh_child_box(&s->volumes->bvh, node, child);
        ty_packet_list meeting = {0};
        for (size_t i = 0; i < packets->count && !ty_box_is_empty(box); i++) {
            const ty_ray_packet *own = &s->rays[packets->items[i]];
            ty_ray8 rays = ty_packet_rays(own);
            if (ty_mask_bits(ty_ray8_meets_box(&rays, &box, own->length)))
                meeting.items[meeting.count++] = packets->items[i];
        }
        ty_bvh_link link = node->links[child];
        if (meeting.count > 0 && link.count > 0)
            visit_items(s, link.first, link.count, &meeting);
        else if (meeting.count > 0)
            visit_node(s, &s->volumes->bvh.nodes[link.first], &meeting);
    }
}

void ty_volumes_visit(const ty_volumes *volumes, const ty_ray_packet *rays,
                      const ty_packet_list *packets, ty_volume_visitor *visit, void *context)
{
    if (volumes->list.count <= FEW_VOLUMES) {
        for (const ty_volume *own = volumes->list.items; own < TY_END(volumes->list); own++)
            if (own != volumes->own_air)
                visit(context, own, packets);
        return;
    }
    search s = {volumes, rays, visit, context};
    visit_items(&s, 0, volumes->bvh.unbounded_count, packets);
    visit_node(&s, volumes->bvh.nodes, packets);
}

/* Adds the next part of the rays that is in a uniform volume. */
TY_INLINE void add_part(ty_packet_track *track, ty_range8 part)
{
    ty_float8 length =
        ty_float8_max(ty_float8_min(part.high, track->reach) - part.low, ty_float8_all(0));
    ty_int32x8 stops = (track->cell < 0) & (track->column + length > track->limit);
    track->distance =
        ty_float8_pick(stops, part.low + (track->limit - track->column), track->distance);
    track->cell &= ~stops;
    track->column = ty_float8_min(track->column + length, track->limit);
    track->exit = ty_float8_pick(part.low < part.high, part.high, track->exit);
}

static void track_convex(const ty_convex_bound *convex, const ty_ray8 *rays, ty_float8 length,
                         ty_packet_track *track)
{
    ty_range8 whole = {ty_float8_all(0), length}, body = ty_ray8_clip(rays, &convex->body, whole);
    if (convex->hole) {
        ty_range8 hole = ty_ray8_clip(rays, convex->hole, whole);
        ty_int32x8 meets = hole.low < hole.high;
        add_part(track,
                 (ty_range8){body.low, ty_float8_keep(meets, ty_float8_min(hole.low, body.high))});
        body.low = ty_float8_max(ty_float8_keep(meets, hole.high), body.low);
    }
    add_part(track, body);
}

static void track_uniform(ty_stream *stream, const ty_container *container,
                          const ty_ray_packet *rays, ty_packet_track *track)
{
    ty_float8 length =
        ty_float8_keep(ty_packet_sees(rays, container->flags),
                       ty_float8_min(rays->length, ty_float8_all(stream->shared->farthest)));
    ty_ray8 all = ty_packet_rays(rays);
    if (container->convex) {
        track_convex(container->convex, &all, length, track);
        return;
    }
    TY_EACH_LANE (lane, ty_mask_bits(ty_ray8_meets_box(&all, &container->bounds, length))) {
        ty_ray ray = ty_packet_ray(rays, lane);
        const ty_spans *spans = ty_container_spans(container, &stream->tracer->probe, &ray,
                                                   (ty_range){0, length[lane]});
        stream->casts++;
        for (const ty_range *span = spans->items; span < TY_END(*spans); span++) {
            ty_range8 part = {0};
            part.low[lane] = (float)span->low, part.high[lane] = (float)span->high;
            add_part(track, part);
        }
    }
}

/* Rays as the centre of a planet sees them. */
typedef struct passing {
    ty_float8 closest; /* The distance at which each is nearest to it. */
    ty_float8 depth;   /* The square of the ground's radius, less that of the ray's there. */
    ty_float8 square;  /* Of the origin's radius. */
} passing;

TY_INLINE passing passing_of(const ty_air_layers *layers, const ty_ray_packet *rays)
{
    ty_double8 x = layers->centre.x - *(const ty_double8 *)rays->origin.x,
               dx = TY_WIDEN(rays->direction.at[0]);
    ty_double8 y = layers->centre.y - *(const ty_double8 *)rays->origin.y,
               dy = TY_WIDEN(rays->direction.at[1]);
    ty_double8 z = layers->centre.z - *(const ty_double8 *)rays->origin.z,
               dz = TY_WIDEN(rays->direction.at[2]);
    ty_double8 closest = x * dx + y * dy + z * dz, square = x * x + y * y + z * z;
    /* A direction in floats is not quite a unit, and this makes up for it. */
    closest *= 1.5 - 0.5 * (dx * dx + dy * dy + dz * dz);
    return (passing){
        TY_NARROW(closest),
        TY_NARROW(layers->radii.low * layers->radii.low - (square - closest * closest)),
        TY_NARROW(square)};
}

/* Half of the rays' chords in a sphere about the centre, or 0 where they miss it. */
TY_INLINE ty_float8 half_chords(const ty_air_layers *layers, const passing *own, double radius)
{
    double ground = layers->radii.low;
    return ty_float8_sqrt(ty_float8_max(own->depth + (float)((radius - ground) * (radius + ground)),
                                        ty_float8_all(0)));
}

/* The first layer that any of some rays is in. A negative number stands for one on the way down. */
TY_INLINE int first_layer(const ty_air_layers *layers, const passing *own, ty_int32x8 lanes)
{
    ty_int32x8 descends = lanes & (own->closest > 0);
    float highest = -ty_float8_least(ty_float8_keep(descends, -own->square));
    float lowest = ty_float8_least(ty_float8_pick(lanes, own->square, ty_float8_all(INFINITY)));
    return ty_mask_bits(descends) ? -ty_air_layer_at(layers, sqrtf(highest))
                                  : ty_air_layer_at(layers, sqrtf(lowest));
}

/* All rays cross the layers together, down to the lowest and then up again. Those that a ray does
 * not reach have no length. */
static void track_in_layers(const ty_air_layers *layers, const ty_ray_packet *rays,
                            ty_packet_track *track)
{
    ty_int32x8 open = (rays->length > 0) & (track->reach > 0);
    if (!ty_mask_bits(open))
        return;
    passing own = passing_of(layers, rays);
    ty_float8 half = half_chords(layers, &own, layers->radii.high);
    ty_float8 t = ty_float8_max(own.closest - half, ty_float8_all(0)),
              exit = ty_float8_min(own.closest + half, rays->length);
    open &= t < exit;
    track->exit = ty_float8_keep(open, exit);
    ty_float8 end = ty_float8_min(exit, track->reach), column = {0};
    int number = first_layer(layers, &own, open);
    for (open &= t < end; number < layers->count && ty_mask_bits(open); number++) {
        const ty_air_layer *layer = &layers->items[abs(number)];
        half = half_chords(layers, &own, number < 0 ? layer->bottom : layer->top);
        ty_float8 until = ty_float8_max(
            ty_float8_min(number < 0 ? own.closest - half : own.closest + half, end), t);
        ty_float8 more = column + ty_float8_keep(open, layer->rate * (until - t));
        ty_int32x8 stops = open & (more > track->limit);
        if (ty_mask_bits(stops)) {
            track->cell = ty_int32x8_pick(stops, ty_int32x8_all(abs(number)), track->cell);
            track->distance =
                ty_float8_pick(stops, t + (track->limit - column) / layer->rate, track->distance);
        }
        column = ty_float8_pick(stops, track->limit, more);
        open &= ~stops & (until < end);
        t = until;
    }
    track->column = column;
}

void ty_volume_track(ty_stream *stream, const ty_volume *volume, const ty_tracking *tracking)
{
    if (volume->grid) {
        ty_voxels_track(stream, volume, volume->grid->voxels, tracking);
        return;
    }
    for (size_t i = 0; i < tracking->packets->count; i++) {
        const ty_ray_packet *rays = &tracking->rays[tracking->packets->items[i]];
        ty_packet_track *track = &tracking->tracks[tracking->packets->items[i]];
        ty_packet_track_clear(track);
        if (volume->air)
            track_in_layers(&volume->air->layers, rays, track);
        else
            track_uniform(stream, volume->container, rays, track);
    }
}

void ty_volume_columns(ty_stream *stream, const ty_volume *volume, const ty_tracking *tracking,
                       ty_vec8 *columns)
{
    const ty_packet_list *packets = tracking->packets;
    if (!volume->grid || volume->grid->medium->channels == 1) {
        ty_volume_track(stream, volume, tracking);
        for (size_t i = 0; i < packets->count; i++)
            columns[packets->items[i]] = ty_vec8_grey(tracking->tracks[packets->items[i]].column);
        return;
    }
    /* A ray that meets none of the first channel meets nothing, and is not followed again. */
    ty_float8 reaches[TY_STREAM_PACKETS];
    for (size_t i = 0; i < packets->count; i++)
        reaches[i] = tracking->tracks[packets->items[i]].reach;
    for (int c = 0; c < 3; c++) {
        ty_voxels_track(stream, volume, ty_voxel_channel(volume->grid, c), tracking);
        for (size_t i = 0; i < packets->count; i++) {
            ty_packet_track *track = &tracking->tracks[packets->items[i]];
            columns[packets->items[i]].at[c] = track->column;
            track->reach = c == 2
                               ? reaches[i]
                               : ty_float8_keep(columns[packets->items[i]].at[0] > 0, reaches[i]);
        }
    }
}
