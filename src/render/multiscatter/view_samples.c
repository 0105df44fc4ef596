#include "render/multiscatter/view_samples.h"

#include <stdlib.h>

#include "render/sampling/sampling.h"
#include "render/scene/fog_along.h"
#include "render/stream/volume_tracking.h"
#include "render/surface/lighting.h"
#include "render/surface/trace.h"

/* A segment is sampled in each volume by a comb of eight optical depths, up to `deepest`. */
static const float deepest = 40;

/* Their density falls as the square of this plus the depth: slowly enough for a channel that is
 * much clearer than the densest. */
static const float comb_scale = 2;

/* So little of the light behind shows that no more samples are taken. */
static const float faintest = 1e-4f;

typedef struct comb {
    const ty_volume *volume;
    ty_packet_track track;
    ty_float8 depths; /* The optical depth that each point stands for. */
    int next;         /* On the same segment; -1 for none. */
} comb;

typedef struct comb_point {
    float distance;
    unsigned lane;
    const comb *comb;
} comb_point;

typedef struct ty_view_work {
    ty_stream *stream;
    ty_tracer *tracer;
    ty_interior_stack **spare; /* Where the interiors of the samples begin in the stream's pool. */
    size_t first_segment;      /* Of the ray that is being traced. */
    TY_LIST(ty_view_segment) segments;
    TY_LIST(float) offsets; /* By segment. */
    TY_LIST(comb) combs;
    TY_LIST(comb_point) points;

    /* A stream of segments, and one that has a comb in each packet. */
    size_t numbers[TY_STREAM_RAYS];
    ty_ray_packet rays[TY_STREAM_PACKETS], comb_rays[TY_STREAM_PACKETS];
    ty_packet_track tracks[TY_STREAM_PACKETS], comb_tracks[TY_STREAM_PACKETS];
    ty_packet_list comb_packets;
} work;

/* The interiors of a ray last only as long as it is followed, unless they are the camera's. */
static const ty_interior_stack *lasting_interiors(const work *self, const ty_interior_stack *inside,
                                                  ty_vec3 point)
{
    ty_tracer *other = self->stream->tracer;
    return !inside || inside == self->tracer->camera_inside
               ? inside
               : ty_interior_stack_at(&other->interior_pool, other->scene->world, point);
}

/* Rays are followed depth first, so the parent is the last segment or one of its ancestors. */
static void add_segment(work *self, ty_view_segment own)
{
    own.parent = self->segments.count > self->first_segment ? (int)self->segments.count - 1 : -1;
    while (own.parent >= 0) {
        const ty_view_segment *other = &self->segments.items[own.parent];
        if (!other->is_surface &&
            other->segment.travelled + other->segment.length <= own.segment.travelled)
            break;
        own.parent = other->parent;
    }
    own.inside = lasting_interiors(self, own.inside, own.segment.ray.origin);
    own.first_comb = -1;
    TY_PUSH(self->tracer->arena, self->segments) = own;
}

static ty_segment_radiance note_segment(void *context, ty_tracer *tracer, const ty_segment *segment,
                                        const ty_interior_stack *inside)
{
    (void)tracer;
    add_segment(context, (ty_view_segment){*segment, .inside = inside});
    return (ty_segment_radiance){.transmittance = ty_rgb_all(1)};
}

static void note_surface(void *context, ty_tracer *tracer, const ty_ray_state *state,
                         const ty_surface_interaction *interaction)
{
    ty_segment normal = {ty_interaction_leaving(interaction),
                         .travelled = state->travelled + interaction->hit->distance,
                         .hidden = state->hidden, interaction->surface->lights,
                         fabsf(state->weight) * ty_rgba_norm(ty_interaction_albedo(tracer)) / 3};
    add_segment(context, (ty_view_segment){normal, state->inside, .is_surface = true});
}

ty_view_sampler *ty_view_sampler_create(ty_stream *stream)
{
    ty_arena *arena = stream->tracer->arena;
    work *self = TY_NEW(arena, work);
    self->stream = stream;
    self->spare = stream->tracer->interior_pool.spare;
    self->tracer = ty_tracer_create(arena, stream->shared->scene);
    self->tracer->mode = TY_TRACE_UNLIT;
    self->tracer->media = (ty_tracer_media){.context = self, .integrate = note_segment};
    self->tracer->observer = (ty_tracer_observer){self, note_surface};
    return TY_CLONE(arena, (&(ty_view_sampler){stream, .work = self}));
}

/* The length that a segment surely has in empty space. A float could not tell places apart after a
 * very long one. */
static double lead_in(const ty_volumes *volumes, const ty_segment *segment)
{
    if (volumes->own_air || volumes->bvh.unbounded_count > 0)
        return 0;
    ty_range within =
        ty_box_clip(&volumes->bvh.bounds, &segment->ray, (ty_range){0, segment->length});
    return within.low < within.high ? within.low : segment->length;
}

static void track_combs(work *self, const ty_volume *volume)
{
    ty_packet_list *packets = &self->comb_packets;
    ty_volume_track(self->stream, volume,
                    &(ty_tracking){self->comb_rays, self->comb_tracks, packets});
    for (size_t i = 0; i < packets->count; i++)
        self->combs.items[self->combs.count - packets->count + i].track = self->comb_tracks[i];
    packets->count = 0;
}

/* `total` is the optical depth of the volume along one lane's ray. */
static void add_comb(work *self, const ty_volume *volume, size_t packet, unsigned lane, float total)
{
    const ty_ray_packet *rays = &self->rays[packet];
    size_t number = self->numbers[packet * TY_LANES + lane], own = self->comb_packets.count++;
    ty_ray_packet *copies = &self->comb_rays[own];
    *copies = (ty_ray_packet){.direction = ty_vec8_color(ty_vec8_color_at(&rays->direction, lane)),
                              ty_float8_all(rays->length[lane]),
                              .hidden = ty_int32x8_all(rays->hidden[lane])};
    for (int i = 0; i < TY_LANES; i++)
        ty_nodes_set(&copies->origin, i, ty_nodes_get(&rays->origin, (int)lane));
    float stride = total / (total + comb_scale) / TY_LANES;
    ty_float8 passed = ((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} + self->offsets.items[number]) * stride,
              rest = 1 - passed;
    self->comb_packets.items[own] = (uint8_t)own;
    self->comb_tracks[own].reach = copies->length;
    self->comb_tracks[own].limit =
        comb_scale * passed / (rest * ty_volume_rate(volume, ty_float8_all(0)));
    int *first = &self->segments.items[number].first_comb;
    TY_PUSH(self->tracer->arena, self->combs) =
        (comb){volume, .depths = stride * comb_scale / (rest * rest), *first};
    *first = (int)self->combs.count - 1;
    if (self->comb_packets.count == TY_STREAM_PACKETS)
        track_combs(self, volume);
}

static void comb_volume(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    work *self = context;
    ty_float8 rate = ty_volume_rate(volume, ty_float8_all(0));
    if (rate[0] == 0)
        return;
    for (size_t i = 0; i < packets->count; i++) {
        self->tracks[packets->items[i]].reach = self->rays[packets->items[i]].length;
        self->tracks[packets->items[i]].limit = deepest / rate;
    }
    ty_volume_track(self->stream, volume, &(ty_tracking){self->rays, self->tracks, packets});
    for (size_t i = 0; i < packets->count; i++) {
        ty_float8 totals = self->tracks[packets->items[i]].column * rate;
        TY_EACH_LANE (lane, ty_mask_bits(totals > 0))
            add_comb(self, volume, packets->items[i], lane, totals[lane]);
    }
    track_combs(self, volume);
}

/* Makes the combs of a stream of segments, from `next` on. Returns the first that is left. */
static size_t comb_segments(work *self, size_t next)
{
    const ty_volumes *volumes = self->stream->shared->volumes;
    size_t count = 0;
    for (; next < self->segments.count && count < TY_STREAM_RAYS; next++) {
        const ty_segment *own = &self->segments.items[next].segment;
        double start = lead_in(volumes, own);
        if (!(start < own->length))
            continue;
        ty_ray_packet *packet = &self->rays[count / TY_LANES];
        unsigned lane = count % TY_LANES;
        if (lane == 0)
            *packet = (ty_ray_packet){0};
        ty_packet_set_ray(packet, lane, &(ty_ray){ty_ray_at(&own->ray, start), own->ray.direction});
        packet->length[lane] = (float)(own->length - start);
        packet->hidden[lane] = (int32_t)own->hidden;
        self->numbers[count++] = next;
    }
    ty_volumes_visit_all(volumes, self->rays, ty_packets_for(count), comb_volume, self);
    return next;
}

static int by_distance(const void *left, const void *right)
{
    const comb_point *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->comb != b->comb ? (a->comb < b->comb ? -1 : 1) : (int)a->lane - (int)b->lane;
}

/* Each comb is in order already, so a few are sorted fastest by insertion. */
static void sort_points(work *self, const ty_view_segment *segment)
{
    const size_t few = 4 * (size_t)TY_LANES;
    self->points.count = 0;
    for (int i = segment->first_comb; i >= 0; i = self->combs.items[i].next) {
        const comb *own = &self->combs.items[i];
        TY_EACH_LANE (lane, ty_mask_bits(own->track.cell >= 0))
            TY_PUSH(self->tracer->arena, self->points) =
                (comb_point){own->track.distance[lane], lane, own};
    }
    comb_point *points = self->points.items;
    if (self->points.count > few) {
        qsort(points, self->points.count, sizeof *points, by_distance);
        return;
    }
    for (size_t i = 1; i < self->points.count; i++) {
        comb_point moved = points[i], *slot = &points[i];
        for (; slot > points && slot[-1].distance > moved.distance; slot--)
            *slot = slot[-1];
        *slot = moved;
    }
}

/* Adds a sample for each medium at a point, which counts as an even slab. Returns its
 * transmittance. */
static ty_rgba add_point(ty_view_sampler *sampler, const comb_point *point, ty_view_sample sample)
{
    const ty_volume *volume = point->comb->volume;
    int32_t cell = point->comb->track.cell[point->lane];
    float column = point->comb->depths[point->lane] / ty_volume_rate(volume, ty_float8_all(0))[0];
    size_t first = sampler->samples.count;
    ty_rgba depth = {0}, weight = sample.weight;
    for (size_t i = 0; i < ty_volume_constituent_count(volume); i++) {
        ty_constituent own = ty_volume_constituent(volume, cell, i);
        depth += own.medium->sigma_t * own.density * column;
        sample.medium = own.medium;
        sample.weight = weight * own.medium->multiple * own.density * column;
        if (own.medium->medium->orders == TY_ORDERS_ALL && ty_rgba_norm(sample.weight) > 0)
            TY_PUSH(sampler->stream->tracer->arena, sampler->samples) = sample;
    }
    ty_float8 depths = {depth[0], depth[1], depth[2]}, passed = ty_float8_exp(-depths);
    ty_float8 mean = ty_mean_transmittance(depths);
    for (size_t i = first; i < sampler->samples.count; i++)
        sampler->samples.items[i].weight *= (ty_rgba){mean[0], mean[1], mean[2]};
    return (ty_rgba){passed[0], passed[1], passed[2]};
}

static void sample_segment(ty_view_sampler *sampler, ty_view_segment *own)
{
    work *self = sampler->work;
    const ty_stream_scene *shared = sampler->stream->shared;
    own->transmittance =
        own->parent >= 0 ? self->segments.items[own->parent].transmittance : ty_rgba_all(1);
    if (own->is_surface)
        TY_PUSH(self->tracer->arena, sampler->samples) =
            (ty_view_sample){own->transmittance * own->segment.weight, .on = own};
    sort_points(self, own);
    double start = self->points.count > 0 ? lead_in(shared->volumes, &own->segment) : 0;
    for (const comb_point *point = self->points.items;
         point < TY_END(self->points) && ty_rgba_norm(own->transmittance) > faintest; point++) {
        ty_view_sample sample = {own->transmittance * own->segment.weight, own, NULL,
                                 start + point->distance,
                                 point->comb->track.footprint[point->lane]};
        if (ty_scene_has_fog(shared->scene->graph)) {
            ty_segment_radiance fog =
                ty_fog_along(shared->scene->graph, &own->segment, sample.distance, NULL);
            sample.weight *= ty_rgba_of(&fog.transmittance);
        }
        own->transmittance *= add_point(sampler, point, sample);
    }
}

/* Whether any of a ray's segments, from the first on, has left the line of the camera's ray. */
static bool is_bent(const ty_view_segment *first, size_t count)
{
    const double straight = 1e-6;
    const ty_ray *line = &first->segment.ray;
    bool bent = first->segment.travelled > 0;
    for (const ty_view_segment *own = first + 1; own < first + count; own++) {
        const ty_segment *segment = &own->segment;
        bent |= ty_magnitude(ty_sub(segment->ray.origin, ty_ray_at(line, segment->travelled))) >
                    straight * segment->travelled ||
                (!own->is_surface &&
                 ty_magnitude(ty_sub(segment->ray.direction, line->direction)) > straight);
    }
    return bent;
}

/* Leaves the range of each ray's segments in its `first` and `end`. */
static void trace_rays(work *self, ty_view_ray *rays, size_t count)
{
    self->stream->tracer->interior_pool.spare = self->spare;
    self->segments.count = self->offsets.count = self->combs.count = 0;
    for (ty_view_ray *ray = rays; ray < rays + count; ray++) {
        ray->first = self->first_segment = self->segments.count;
        ty_trace_pinhole(self->tracer, ray->x, ray->y);
        ray->end = self->segments.count;
        ray->is_bent = ray->end > ray->first &&
                       is_bent(&self->segments.items[ray->first], ray->end - ray->first);
        while (self->offsets.count < ray->end)
            TY_PUSH(self->tracer->arena, self->offsets) = ray->offset;
    }
}

void ty_view_samples_find(ty_view_sampler *sampler, ty_view_ray *rays, size_t count)
{
    work *self = sampler->work;
    trace_rays(self, rays, count);
    for (size_t next = 0; next < self->segments.count;)
        next = comb_segments(self, next);
    sampler->samples.count = 0;
    for (ty_view_ray *ray = rays; ray < rays + count; ray++) {
        size_t first = sampler->samples.count;
        for (size_t i = ray->first; i < ray->end; i++)
            sample_segment(sampler, &self->segments.items[i]);
        ray->first = first;
        ray->end = sampler->samples.count;
        float total = 0;
        for (size_t i = ray->first; i < ray->end; i++)
            total += ty_rgba_norm(sampler->samples.items[i].weight);
        ray->total = isfinite(total) ? total : 0;
    }
}
