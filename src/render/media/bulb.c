#include "render/media/bulb.h"

/* An area light is a point if the square of the angle under which the camera sees it is less than
 * this many tolerances. The error of that is of the second order. */
static const double point_like = 0.25;

/* A spotlight's cone or a cylinder light's tube, cut off behind the lamp. */
static const ty_convex *make_cone(ty_arena *arena, const ty_lamp *lamp)
{
    const ty_light *light = &lamp->light;
    bool tube = light->kind == TY_LIGHT_CYLINDER;
    if (!tube && (light->kind != TY_LIGHT_SPOT || light->parallel))
        return NULL;
    ty_convex *cone = TY_NEW(arena, ty_convex);
    cone->sides[cone->side_count++] =
        (ty_halfspace){ty_negate(light->axis), -ty_dot(light->axis, light->position)};
    if (!tube && (light->falloff <= 0 || light->radius <= 0))
        return cone;

    ty_curve *curve = &cone->curves[cone->curve_count++];
    curve->centre = light->position;
    curve->constant = tube ? -light->falloff * light->falloff : 0;
    for (int i = 0; i < 3; i++) {
        curve->square.row[i] = ty_scale(light->axis, -light->axis.at[i]);
        curve->square.row[i].at[i] += tube ? 1 : pow(ty_min(light->falloff, light->radius), 2);
    }
    return cone;
}

static ty_bulb make_bulb(const ty_lamp *lamp, ty_vec3 offset, uint32_t number)
{
    const ty_light *light = &lamp->light;
    ty_bulb bulb = {lamp, number, ty_add(light->position, offset), light->axis,
                    .attenuated = light->media_attenuation && light->media_interaction};
    if (light->parallel && ty_magnitude(offset) > 0)
        bulb.axis = ty_unit(ty_sub(light->point_at, bulb.position));
    bulb.across[0] = ty_perpendicular(bulb.axis);
    bulb.across[1] = ty_cross(bulb.axis, bulb.across[0]);
    return bulb;
}

static int bulbs_along(const ty_lamp *lamp, int axis, const ty_setting *setting)
{
    const ty_light_area *area = &lamp->light.area;
    double distance = ty_length(ty_sub(lamp->light.position, setting->eye));
    if (!lamp->is_area ||
        ty_length(area->axis[axis]) < sqrt(point_like * setting->tolerance) * distance)
        return 1;
    return (int)ty_min(area->size[axis], ty_max(2, 0.2 / sqrt(setting->tolerance)));
}

/* The place of one of `count` even points that have the mean and variance of a grid's indices. */
static double grid_index(int point, int count, int size)
{
    double step = count > 1 ? sqrt((size * (double)size - 1) / (count * count - 1)) : 0;
    return (size - 1) / 2.0 + (point - (count - 1) / 2.0) * step;
}

ty_fixture *ty_fixtures_make(ty_arena *arena, const ty_lamp *lamps, size_t count,
                             const ty_setting *setting)
{
    ty_fixture *fixtures = TY_NEW_ARRAY(arena, ty_fixture, count);
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++) {
        const ty_lamp *lamp = &lamps[i];
        const int *size = lamp->light.area.size;
        int columns = bulbs_along(lamp, 0, setting), rows = bulbs_along(lamp, 1, setting);
        size_t bulb_count = (size_t)columns * (size_t)rows;
        ty_bulb *bulbs = TY_NEW_ARRAY(arena, ty_bulb, bulb_count);
        for (int k = 0; k < columns * rows; k++) {
            ty_vec3 offset = {0};
            if (bulb_count > 1) {
                ty_lamp_axes axes = ty_lamp_axes_for(lamp, setting->eye);
                offset = ty_lamp_grid_offset(lamp, &axes, grid_index(k % columns, columns, size[0]),
                                             grid_index(k / columns, rows, size[1]));
            }
            bulbs[k] = make_bulb(lamp, offset, number++);
        }
        fixtures[i] =
            (ty_fixture){lamp,
                         bulbs,
                         bulb_count,
                         make_cone(arena, lamp),
                         lamp->light.media_interaction && lamp->light.kind != TY_LIGHT_SHADOWLESS,
                         false};
    }
    return fixtures;
}

bool ty_bulb_is_within(const ty_bulb *bulb, const ty_vessel *vessel)
{
    if (!bulb->lamp->directional)
        return ty_box_contains(vessel->bounds, bulb->position) &&
               (!vessel->solid || ty_solid_inside(vessel->solid, bulb->position));
    ty_matrix depth = {.row = {bulb->axis}};
    return ty_matrix_box(&depth, vessel->bounds).low.x < ty_dot(bulb->axis, bulb->position);
}
