#include "render/media/wall.h"

double ty_first_wall(ty_media_cursor *cursor, const ty_ray *ray, double reach)
{
    const ty_media *media = cursor->media;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, reach, &item);) {
        const ty_vessel *vessel = &media->vessels.items[item];
        if (vessel->flags & TY_OBJECT_NO_SHADOW)
            continue;
        const ty_spans *spans = ty_vessel_spans(vessel, &cursor->probe, ray, (ty_range){0, reach});
        if (spans->count > 0)
            reach = spans->items[0].low > 0 ? spans->items[0].low : spans->items[0].high;
    }
    ty_cast cast = {*ray, {0, reach}, TY_OBJECT_NO_SHADOW};
    ty_hit hit;
    if (media->stage->has_clear_casters &&
        ty_solid_nearest(media->stage->world, &cursor->probe, &cast, &hit) &&
        !hit.leaf->label.opaque)
        return hit.distance;
    return reach;
}
