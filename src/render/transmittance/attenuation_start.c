#include "render/transmittance/attenuation_start.h"

double ty_attenuation_start(const ty_render_scene *scene, ty_media_thread *thread,
                            const ty_ray *ray, double reach)
{
    const ty_media *media = thread->media;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, reach, &item);) {
        const ty_container *container = &media->containers.items[item];
        if (container->flags & TY_OBJECT_NO_SHADOW)
            continue;
        const ty_spans *spans =
            ty_container_spans(container, &thread->probe, ray, (ty_range){0, reach});
        if (spans->count > 0)
            reach = spans->items[0].low > 0 ? spans->items[0].low : spans->items[0].high;
    }
    ty_cast cast = {*ray, {0, reach}, TY_OBJECT_NO_SHADOW};
    ty_hit hit;
    if (scene->has_clear_casters && ty_solid_nearest(scene->world, &thread->probe, &cast, &hit) &&
        !hit.leaf->label.opaque)
        return hit.distance;
    return reach;
}
