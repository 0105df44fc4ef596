#include "render/lamp.h"

#include "scene/object.h"

ty_lamp ty_lamp_prepare(ty_arena *arena, const ty_light *light)
{
    const ty_object *gate = light->projected_through;
    return (ty_lamp){
        .light = *light,
        .gate = gate ? ty_solid_compile_one(arena, &gate->shape, NULL) : NULL,
        .directional = light->parallel || light->kind == TY_LIGHT_CYLINDER,
        .fades = light->fade_distance > 0 && light->fade_power > 0,
        .is_area = light->area.size[0] > 1 || light->area.size[1] > 1,
    };
}

/* pow(), without its cost for the exponents that scenes mostly use. */
static double power(double base, double exponent)
{
    if (exponent == 0)
        return 1;
    return exponent == 1 ? base : exponent == 2 ? base * base : pow(base, exponent);
}

/* Rises smoothly from 0 at `low` to 1 at `high`. */
static double ramp(double low, double high, double value)
{
    if (value < low || value >= high)
        return value < low ? 0 : 1;
    double t = (value - low) / (high - low);
    return t * t * (3 - 2 * t);
}

static double spot_cone(const ty_light *light, const ty_beam *beam)
{
    double cosine = -ty_dot(beam->direction, light->axis);
    if (cosine <= 0)
        return 0;
    double edge = light->radius > 0 ? ramp(light->falloff, light->radius, cosine) : 1;
    return edge > 0 ? edge * power(cosine, light->tightness) : 0;
}

static double cylinder_cone(const ty_light *light, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(point, light->position);
    double depth = ty_dot(offset, light->axis);
    double aside = ty_length(ty_step(offset, light->axis, -depth));
    if (depth <= 0 || aside >= light->falloff)
        return 0;
    double edge = light->radius > 0 ? ramp(-light->falloff, -light->radius, -aside) : 1;
    return edge * power(1 - aside / light->falloff, light->tightness);
}

double ty_lamp_strength(const ty_lamp *lamp, ty_vec3 point, const ty_beam *beam)
{
    const ty_light *light = &lamp->light;
    double cone = light->kind == TY_LIGHT_SPOT       ? spot_cone(light, beam)
                  : light->kind == TY_LIGHT_CYLINDER ? cylinder_cone(light, point)
                                                     : 1;
    if (!lamp->fades || cone == 0)
        return cone;
    return 2 * cone / (1 + power(fabs(beam->distance) / light->fade_distance, light->fade_power));
}

ty_lamp_axes ty_lamp_axes_for(const ty_lamp *lamp, ty_vec3 point)
{
    const ty_light_area *area = &lamp->light.area;
    if (!area->orient)
        return (ty_lamp_axes){{area->axis[0], area->axis[1]}};
    ty_vec3 towards = ty_lamp_beam(lamp, point).direction;
    ty_vec3 pole = fabs(towards.z) > 0.99 ? ty_vec(0, 1, 0) : ty_vec(0, 0, 1);
    ty_vec3 first = ty_scale(ty_unit(ty_cross(towards, pole)), ty_length(area->axis[0]));
    return (ty_lamp_axes){{first, ty_cross(towards, first)}};
}

ty_vec3 ty_lamp_grid_offset(const ty_lamp *lamp, const ty_lamp_axes *axes, double i, double j)
{
    const ty_light_area *area = &lamp->light.area;
    double s = area->size[0] > 1 ? i / (area->size[0] - 1) - 0.5 : 0;
    double t = area->size[1] > 1 ? j / (area->size[1] - 1) - 0.5 : 0;
    double shrink = 1;
    if (area->circular || area->orient) {
        const double nudge = 0.001; /* POV-Ray's, which keeps a point off the very centre. */
        s += nudge;
        t += nudge;
        shrink = ty_clamp(ty_max(fabs(s), fabs(t)) / sqrt(s * s + t * t), 0, 1);
    }
    return ty_step(ty_scale(axes->axis[0], s * shrink), axes->axis[1], t * shrink);
}

ty_beam ty_lamp_area_beam(const ty_lamp *lamp, ty_vec3 point, ty_vec3 offset)
{
    const ty_light *light = &lamp->light;
    ty_vec3 source = ty_add(light->position, offset), way = ty_sub(source, point);
    if (!lamp->directional)
        return (ty_beam){ty_unit(way), ty_length(way)};
    ty_vec3 direction = ty_unit(ty_sub(source, light->point_at));
    return (ty_beam){direction, ty_dot(way, direction)};
}
