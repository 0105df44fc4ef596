#include "medium/medium.h"

static ty_range join_channels(const ty_medium *medium, const ty_range *bounds)
{
    ty_range joined = bounds[0];
    for (int channel = 1; channel < medium->channels; channel++)
        joined = ty_range_join(joined, bounds[channel]);
    return joined;
}

ty_range ty_medium_bound(const ty_medium *medium, const ty_ray *ray, ty_range along)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound_ray(medium->field, ray, along, bounds);
    return join_channels(medium, bounds);
}

ty_range ty_medium_bound_box(const ty_medium *medium, ty_box box)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound(medium->field, box, bounds);
    return join_channels(medium, bounds);
}
