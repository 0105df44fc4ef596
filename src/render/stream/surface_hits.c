#include "render/stream/surface_hits.h"

ty_simple_hits ty_simple_hits_find(const ty_occluders *occluders, const ty_ray_packet *packet,
                                   ty_float8 reach)
{
    ty_simple_hits hits = {.distance = ty_float8_all(INFINITY)};
    ty_ray8 rays = ty_packet_rays(packet);
    for (size_t i = 0; i < occluders->simple.count; i++) {
        if (i == 1 && occluders->simple.count > 2 &&
            !ty_mask_bits(ty_ray8_meets_box(&rays, &occluders->lesser, reach)))
            break;
        const ty_simple_solid *own = &occluders->simple.items[i];
        ty_float8 seen =
            ty_float8_keep((packet->hidden & (int32_t)own->part->label.flags) == 0, reach);
        if (i > 0 && !ty_mask_bits(ty_ray8_meets_box(&rays, &own->part->bounds, seen)))
            continue;
        ty_simple_entry found = ty_simple_solid_enter(own, &rays, seen);
        ty_float8 entry = found.distance;
        ty_int32x8 nearer = (entry > 0) & (entry < reach);
        hits.unsure |= ty_mask_bits(entry == 0);
        hits.solid = ty_int32x8_pick(nearer, ty_int32x8_all((int32_t)i), hits.solid);
        hits.leaf = ty_int32x8_pick(nearer, found.leaf, hits.leaf);
        hits.distance = ty_float8_pick(nearer, entry, hits.distance);
        reach = ty_float8_min(hits.distance, reach);
    }
    for (const ty_occluder_box *box = occluders->boxes.items; box < TY_END(occluders->boxes);
         box++) {
        ty_float8 seen = ty_float8_keep((packet->hidden & (int32_t)box->flags) == 0, reach);
        if (ty_float8_nonzero(seen))
            hits.unsure |= ty_mask_bits(ty_ray8_meets_box(&rays, &box->bounds, seen));
    }

    return hits;
}
