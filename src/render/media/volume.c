#include "render/media/volume.h"

const ty_spans *ty_vessel_spans(const ty_vessel *vessel, ty_probe *probe, const ty_ray *ray,
                                ty_range along)
{
    if (vessel->solid)
        return ty_solid_spans(vessel->solid, probe, ray, along);
    probe->spans.count = 0;
    TY_PUSH(probe->arena, probe->spans) = along;
    return &probe->spans;
}

ty_range ty_volume_bound(const ty_volume *volume, const ty_ray *ray, ty_range stretch)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound_ray(volume->field, ray, stretch, bounds);
    for (int channel = 1; channel < volume->channels; channel++)
        bounds[0] = ty_range_join(bounds[0], bounds[channel]);
    return bounds[0];
}
