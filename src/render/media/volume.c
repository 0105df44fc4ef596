#include "render/media/volume.h"

#include "render/media/chord.h"

/* Plain arithmetic, from a point near the vessel, is some times quicker than asking its solid. */
static ty_range convex_span(const ty_vessel *vessel, const ty_ray *ray, ty_range along)
{
    double start =
        ty_max(along.low, ty_dot(ty_sub(vessel->girth.offset, ray->origin), ray->direction) -
                              ty_magnitude(ty_box_size(vessel->bounds)));
    ty_range chord =
        ty_convex_clip(&vessel->hull->body, &(ty_ray){ty_ray_at(ray, start), ray->direction},
                       (ty_range){0, along.high - start});
    return (ty_range){start + chord.low, ty_min(start + chord.high, along.high)};
}

const ty_spans *ty_vessel_spans(const ty_vessel *vessel, ty_probe *probe, const ty_ray *ray,
                                ty_range along)
{
    if (vessel->crowded && vessel->hull && !vessel->hull->hole)
        along = convex_span(vessel, ray, along);
    else if (vessel->solid)
        return ty_solid_spans(vessel->solid, probe, ray, along);
    probe->spans.count = 0;
    if (along.low < along.high)
        TY_PUSH(probe->arena, probe->spans) = along;
    return &probe->spans;
}

static ty_range join_channels(const ty_volume *volume, const ty_range *bounds)
{
    ty_range joined = bounds[0];
    for (int channel = 1; channel < volume->channels; channel++)
        joined = ty_range_join(joined, bounds[channel]);
    return joined;
}

ty_range ty_volume_bound(const ty_volume *volume, const ty_ray *ray, ty_range stretch)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound_ray(volume->field, ray, stretch, bounds);
    return join_channels(volume, bounds);
}

ty_range ty_volume_bound_box(const ty_volume *volume, ty_box box)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound(volume->field, box, bounds);
    return join_channels(volume, bounds);
}
