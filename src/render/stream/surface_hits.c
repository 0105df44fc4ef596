#include "render/stream/surface_hits.h"

/* Faces that are nearer than this part of their distance coincide. */
static const float coincident = 1e-6f;

/* Moves the start of each interval out of the holes. */
static ty_float8 past_holes(const ty_simple_solid *solid, const ty_ray8 *rays, ty_range8 body)
{
    ty_range8 holes[TY_MOST_HOLES];
    for (size_t i = 0; i < solid->holes.count; i++)
        holes[i] =
            ty_ray8_clip(rays, solid->holes.items[i], (ty_range8){ty_float8_all(0), body.high});
    for (unsigned moved = 1; moved != 0;) {
        moved = 0;
        for (size_t i = 0; i < solid->holes.count; i++) {
            ty_int32x8 inside = (holes[i].low < holes[i].high) &
                                (holes[i].low <= body.low * (1 + coincident)) &
                                (body.low < holes[i].high);
            body.low = ty_float8_pick(inside, holes[i].high, body.low);
            moved |= ty_mask_bits(inside);
        }
    }
    return body.low;
}

/* Where rays first enter a solid: 0 if they start in it, and INFINITY if they do not. */
static ty_float8 entry_into(const ty_simple_solid *solid, const ty_ray8 *rays, ty_float8 reach)
{
    ty_range8 body = {ty_float8_all(0), reach};
    for (size_t i = 0; i < solid->bodies.count; i++)
        body = ty_ray8_clip(rays, solid->bodies.items[i], body);
    ty_int32x8 meets = (reach > 0) & (body.low <= body.high) & (body.high > 0);
    if (solid->holes.count > 0 && ty_mask_bits(meets)) {
        ty_float8 entry = past_holes(solid, rays, body);
        meets &= (entry == body.low) | (entry * (1 + coincident) < body.high);
        body.low = entry;
    }
    return ty_float8_pick(meets, body.low, ty_float8_all(INFINITY));
}

ty_simple_hits ty_simple_hits_find(const ty_occluders *occluders, const ty_ray_packet *packet,
                                   ty_float8 reach)
{
    ty_simple_hits hits = {.distance = ty_float8_all(INFINITY)};
    ty_ray8 rays = ty_packet_rays(packet);
    for (size_t i = 0; i < occluders->simple.count; i++) {
        const ty_simple_solid *own = &occluders->simple.items[i];
        ty_float8 seen = ty_float8_keep((packet->hidden & (int32_t)own->flags) == 0, reach);
        if (i > 0 && !ty_mask_bits(ty_ray8_meets_box(&rays, &own->part->bounds, seen)))
            continue;
        ty_float8 entry = entry_into(own, &rays, seen);
        ty_int32x8 nearer = (entry > 0) & (entry < reach);
        hits.unsure |= ty_mask_bits(entry == 0);
        hits.solid = ty_int32x8_pick(nearer, ty_int32x8_all((int32_t)i), hits.solid);
        hits.distance = ty_float8_pick(nearer, entry, hits.distance);
        reach = ty_float8_min(hits.distance, reach);
    }
    for (const ty_box *box = occluders->boxes.items; box < TY_END(occluders->boxes); box++)
        hits.unsure |= ty_mask_bits(ty_ray8_meets_box(&rays, box, reach));
    return hits;
}
