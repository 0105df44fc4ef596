#include "medium/medium.h"

#include "medium/ray_interval.h"

/* Plain arithmetic, from a point near the container, is some times quicker than asking its solid.
 */
static ty_range convex_span(const ty_container *container, const ty_ray *ray, ty_range along)
{
    double start =
        ty_max(along.low, ty_dot(ty_sub(container->ellipsoid.offset, ray->origin), ray->direction) -
                              ty_magnitude(ty_box_size(container->bounds)));
    ty_range chord =
        ty_convex_clip(&container->convex->body, &(ty_ray){ty_ray_at(ray, start), ray->direction},
                       (ty_range){0, along.high - start});
    return (ty_range){start + chord.low, ty_min(start + chord.high, along.high)};
}

const ty_spans *ty_container_spans(const ty_container *container, ty_probe *probe,
                                   const ty_ray *ray, ty_range along)
{
    if (container->aggregated && container->convex && !container->convex->hole)
        along = convex_span(container, ray, along);
    else if (container->solid)
        return ty_solid_spans(container->solid, probe, ray, along);
    probe->spans.count = 0;
    if (along.low < along.high)
        TY_PUSH(probe->arena, probe->spans) = along;
    return &probe->spans;
}

static ty_range join_channels(const ty_medium *medium, const ty_range *bounds)
{
    ty_range joined = bounds[0];
    for (int channel = 1; channel < medium->channels; channel++)
        joined = ty_range_join(joined, bounds[channel]);
    return joined;
}

ty_range ty_medium_bound(const ty_medium *medium, const ty_ray *ray, ty_range stretch)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound_ray(medium->field, ray, stretch, bounds);
    return join_channels(medium, bounds);
}

ty_range ty_medium_bound_box(const ty_medium *medium, ty_box box)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound(medium->field, box, bounds);
    return join_channels(medium, bounds);
}
