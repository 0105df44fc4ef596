#include "render/lighting.h"

#include "render/finish.h"
#include "render/occlusion.h"

static ty_rgb response_to(ty_tracer *tracer, const ty_spot *spot, const ty_lamp *lamp,
                          ty_vec3 towards)
{
    ty_rgb sum = {0};
    for (size_t i = 0; i < tracer->layers.count; i++)
        sum = ty_rgb_add(sum,
                         ty_layer_response(tracer, spot, &tracer->layers.items[i], lamp, towards));
    return sum;
}

/* For area_illumination: the mean over the grid, each point with its own cone and fading. */
static ty_rgb response_to_area(ty_tracer *tracer, const ty_spot *spot, const ty_lamp *lamp)
{
    const int *size = lamp->light.area.size;
    ty_vec3 point = spot->contact.point;
    ty_lamp_axes axes = ty_lamp_axes_for(lamp, point);
    ty_rgb sum = {0};
    for (int j = 0; j < size[1]; j++)
        for (int i = 0; i < size[0]; i++) {
            ty_beam beam = ty_lamp_grid_beam(tracer, lamp, &axes, point, (int[]){i, j});
            sum = ty_rgb_step(sum, response_to(tracer, spot, lamp, beam.direction),
                              (float)ty_lamp_strength(lamp, point, &beam));
        }
    return ty_rgb_scale(sum, 1 / ((float)size[0] * (float)size[1]));
}

static ty_rgb lit_by(ty_tracer *tracer, const ty_spot *spot, const ty_inside *inside, size_t index)
{
    const ty_lamp *lamp = &tracer->stage->lamps[index];
    ty_vec3 point = spot->contact.point;
    ty_sighting sighting = {&spot->contact, inside, lamp, ty_lamp_beam(lamp, point),
                            lamp->light.color};
    ty_rgb lit;
    if (lamp->is_area && lamp->light.area.illumination) {
        lit = response_to_area(tracer, spot, lamp);
    } else {
        float strength = (float)ty_lamp_strength(lamp, point, &sighting.beam);
        if (strength == 0)
            return ty_rgb_all(0);
        sighting.light = ty_rgb_scale(sighting.light, strength);
        lit = response_to(tracer, spot, lamp, sighting.beam.direction);
    }
    lit = ty_rgb_mul(lit, sighting.light);
    if (ty_rgb_peak(lit) == 0)
        return lit;
    lit = ty_rgb_mul(lit, ty_lamp_visibility(tracer, &sighting));
    if (!tracer->media || ty_rgb_peak(lit) == 0 || lamp->light.kind == TY_LIGHT_SHADOWLESS)
        return lit;
    return ty_rgb_mul(lit, ty_media_transmittance(tracer->media, index, point));
}

ty_rgb ty_spot_lighting(ty_tracer *tracer, const ty_spot *spot, const ty_inside *inside)
{
    const ty_light_set *set = &tracer->stage->light_sets[spot->surface->lights];
    ty_rgb sum = {0};
    for (size_t i = 0; i < set->count; i++)
        sum = ty_rgb_add(sum, lit_by(tracer, spot, inside, set->lamps[i]));
    return sum;
}
