#include "render/walk/flight.h"

#include "medium/ray_interval.h"

/* Up to this many volumes are tried one by one, and more through their BVH. */
enum { FEW_VOLUMES = 4 };

/* A tinted density is summed in steps of this part of the column that would be enough. */
static const float tint_step = 1.f / 48;

static void add_passage(ty_flight *flight, const ty_volume *volume, ty_range along)
{
    if (!(along.low < along.high))
        return;
    ty_passage *own = &TY_PUSH(flight->probe.arena, flight->passages);
    own->volume = volume;
    own->along = along;
    own->entered = false;
    own->rate = volume->medium ? ty_walk_medium_rate(volume->medium, flight->width) : 1;
    own->until = along.low;
}

static void add_uniform(ty_flight *flight, const ty_volume *volume, ty_range along)
{
    const ty_convex_bound *convex = volume->container->convex;
    if (convex && !convex->hole && ty_box_contains(volume->container->bounds, flight->ray.origin)) {
        add_passage(flight, volume, ty_convex_clip(&convex->body, &flight->ray, along));
        return;
    }
    const ty_spans *spans =
        ty_container_spans(volume->container, &flight->probe, &flight->ray, along);
    for (size_t i = 0; i < spans->count; i++)
        add_passage(flight, volume, spans->items[i]);
}

static void add_volume(ty_flight *flight, const ty_volume *volume, ty_range along, unsigned hidden)
{
    ty_range parts[2];
    if (volume->container->flags & hidden)
        return;
    switch (volume->kind) {
    case TY_VOLUME_UNIFORM: add_uniform(flight, volume, along); break;
    case TY_VOLUME_VOXELS:
        for (int i = ty_voxel_grid_clip(volume->grid, &flight->ray, along, parts); i-- > 0;)
            add_passage(flight, volume, parts[i]);
        break;
    case TY_VOLUME_AIR:
        parts[0] =
            ty_ball_clip(volume->air->layers.centre, volume->air->layers.radii.high, &flight->ray);
        add_passage(flight, volume, ty_range_overlap(parts[0], along));
        break;
    }
}

void ty_flight_begin(ty_flight *flight, double reach, unsigned hidden)
{
    const ty_volumes *volumes = flight->volumes;
    ty_range along = {0, ty_min(reach, volumes->media->sampling.max_distance)};
    flight->t = 0;
    flight->passages.count = 0;
    if (!isfinite(ty_dot(flight->ray.origin, flight->ray.direction)))
        return;
    if (volumes->list.count <= FEW_VOLUMES) {
        for (size_t i = 0; i < volumes->list.count; i++)
            add_volume(flight, &volumes->list.items[i], along, hidden);
        return;
    }
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &volumes->bvh, &flight->ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);)
        add_volume(flight, &volumes->list.items[item], along, hidden);
}

/* Enters the passage, or its next piece. */
static void go_on(ty_passage *own, const ty_ray *ray)
{
    const ty_volume *volume = own->volume;
    double until = INFINITY;
    switch (volume->kind) {
    case TY_VOLUME_UNIFORM: break;
    case TY_VOLUME_VOXELS:
        if (own->entered)
            ty_voxel_ray_next(&own->voxels);
        else
            ty_voxel_ray_start(&own->voxels, volume->grid, ray, own->along.low);
        until = ty_voxel_ray_until(&own->voxels);
        break;
    case TY_VOLUME_AIR:
        if (!own->entered)
            own->air = ty_air_ray_start(&volume->air->layers, ray, own->along.low);
        else if (own->air.descends || own->air.layer + 1 < volume->air->layers.count)
            ty_air_ray_next(&volume->air->layers, &own->air);
        else
            own->air.until = INFINITY;
        until = own->air.until;
        own->rate = volume->air->layers.items[own->air.layer].rate;
        break;
    }
    own->entered = true;
    own->until = ty_min(until, own->along.high);
}

static float rate_in(const ty_passage *own)
{
    return own->volume->kind == TY_VOLUME_VOXELS ? own->rate * ty_voxel_ray_density(&own->voxels)
                                                 : own->rate;
}

/* A stretch over which only one passage, of voxels, may vary. */
typedef struct stretch {
    ty_passage *lead; /* NULL if none does. */
    float rest;       /* The rate of collisions in all the others. */
    double end;
} stretch;

/* Brings the passages up to where the flight is, and drops those that have ended. */
static stretch next_stretch(ty_flight *flight, double limit)
{
    stretch found = {.end = limit};
    for (size_t i = 0; i < flight->passages.count; i++) {
        ty_passage *own = &flight->passages.items[i];
        if (own->along.high <= flight->t) {
            *own = flight->passages.items[--flight->passages.count];
            i--;
            continue;
        }
        while (own->until <= flight->t)
            go_on(own, &flight->ray);
        if (!found.lead && own->entered && own->volume->kind == TY_VOLUME_VOXELS) {
            found.lead = own;
            found.end = ty_min(found.end, own->along.high);
            continue;
        }
        found.rest += own->entered ? rate_in(own) : 0;
        found.end = ty_min(found.end, own->until);
    }
    return found;
}

bool ty_flight_advance(ty_flight *flight, float *depth, double limit)
{
    while (flight->t < limit) {
        stretch next = next_stretch(flight, limit);
        double start = flight->t;
        float before = *depth;
        if (next.lead) {
            flight->t =
                ty_voxel_ray_advance(&next.lead->voxels, (ty_range){flight->t, next.end},
                                     (ty_collision_rates){next.lead->rate, next.rest}, depth);
            next.lead->until =
                ty_min(ty_voxel_ray_until(&next.lead->voxels), next.lead->along.high);
        } else if (next.rest > 0 && next.rest * (next.end - flight->t) >= *depth) {
            flight->t += *depth / next.rest;
            *depth = 0;
        } else {
            *depth -= next.rest > 0 ? (float)(next.rest * (next.end - flight->t)) : 0;
            flight->t = next.end;
        }
        flight->crossed +=
            next.lead || next.rest == 0 ? before - *depth : next.rest * (float)(flight->t - start);
        if (*depth <= 0)
            return true;
    }
    return false;
}

void ty_flight_look_around(ty_flight *flight)
{
    ty_arena *arena = flight->probe.arena;
    flight->constituents.count = 0;
    flight->rate = 0;
    for (const ty_passage *own = flight->passages.items; own < TY_END(flight->passages); own++) {
        const ty_volume *volume = own->volume;
        float rate = own->entered ? rate_in(own) : 0;
        flight->rate += rate;
        if (rate == 0)
            continue;
        if (volume->kind == TY_VOLUME_AIR) {
            const ty_air_layers *layers = &volume->air->layers;
            for (size_t i = 0; i < layers->shell_count; i++)
                TY_PUSH(arena, flight->constituents) = layers->items[own->air.layer].shells[i];
            continue;
        }
        TY_PUSH(arena, flight->constituents) =
            (ty_constituent){volume->medium, volume->grid ? ty_voxel_ray_tint(&own->voxels) *
                                                                ty_voxel_ray_density(&own->voxels)
                                                          : ty_rgba_all(1)};
    }
}

ty_rgba ty_passage_column(ty_passage *passage, const ty_ray *ray, float enough)
{
    const ty_voxel_grid *grid = passage->volume->grid;
    ty_range rest = passage->along;
    if (!grid)
        return ty_rgba_all((float)ty_range_width(rest));
    ty_voxel_ray_start(&passage->voxels, grid, ray, rest.low);
    float step = grid->medium->channels > 1 ? enough * tint_step : enough;
    ty_rgba column = {0}, tint = ty_rgba_all(1);
    for (float sum = 0, wanted = step < enough ? step / 2 : step;
         sum < enough && rest.low < rest.high; wanted = step) {
        float left = wanted;
        rest.low = ty_voxel_ray_advance(&passage->voxels, rest, (ty_collision_rates){1, 0}, &left);
        tint = left == 0 ? ty_voxel_ray_tint(&passage->voxels) : tint;
        column += tint * (wanted - left);
        sum += wanted;
    }
    return column;
}
