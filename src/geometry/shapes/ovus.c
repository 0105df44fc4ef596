/* An egg: two balls, and between them the spindle of an arc that touches both. */
#include "geometry/shapes/implicit.h"

/* Lengths but the first are in units of the bottom radius. */
typedef struct ovus {
    double unit, top, arc;
    ty_uv pivot; /* The arc's centre: beyond the axis, and up it. */
} ovus;

/* The distance from the surface. */
static double excess(const void *data, ty_vec3 point, ty_vec3 *gradient)
{
    const ovus *o = data;
    ty_vec3 p = ty_scale(point, 1 / o->unit), centre = ty_vec(0, 0, 0);
    double out = sqrt(p.x * p.x + p.z * p.z), radius = 1;
    if ((p.y - 1) * o->pivot.u >= (1 - o->pivot.v) * out) {
        centre.y = 1;
        radius = o->top;
    } else if (p.y * o->pivot.u > -o->pivot.v * out) {
        double beyond = out > 0 ? -o->pivot.u / out : 0;
        centre = ty_vec(beyond * p.x, o->pivot.v, beyond * p.z);
        radius = o->arc;
    }
    double distance = out > 0 || radius != o->arc ? ty_length(ty_sub(p, centre))
                                                  : hypot(o->pivot.u, p.y - o->pivot.v);
    *gradient = ty_scale(ty_sub(p, centre), 1 / (distance * o->unit));
    return distance - radius;
}

static ty_box ovus_bounds(const void *data)
{
    const ovus *o = data;
    double wide = o->unit * ty_max(ty_max(1, o->top),
                                   o->pivot.v > 0 && o->pivot.v < 1 ? o->arc - o->pivot.u : 0);
    return (ty_box){ty_vec(-wide, -o->unit, -wide), ty_vec(wide, o->unit * (1 + o->top), wide)};
}

static void ovus_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    ty_box box = ovus_bounds(data);
    box = (ty_box){ty_scale(box.low, 1.0001), ty_scale(box.high, 1.0001)};
    ty_implicit_cross_convex(&(ty_implicit){excess, data, ray},
                             ty_box_clip(&box, ray, (ty_range){-INFINITY, INFINITY}), list);
}

static bool ovus_inside(const void *data, ty_vec3 point)
{
    return excess(data, point, &(ty_vec3){0}) < 0;
}

static void ovus_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    (void)ray, (void)element;
    excess(data, contact->point, &contact->true_normal);
    contact->margin = 16 * TY_IMPLICIT_ERROR * ((const ovus *)data)->unit;
}

/* As a sphere's, about a centre that rises with the top ball. */
static ty_uv ovus_uv(const void *data, ty_vec3 point, uint32_t element)
{
    (void)element;
    const ovus *o = data;
    ty_vec3 p = ty_unit(ty_sub(point, ty_vec(0, o->unit * o->top / 2, 0)));
    double turn = atan2(p.z, p.x) / (2 * TY_PI);
    return (ty_uv){turn < 0 ? turn + 1 : turn, 0.5 + asin(ty_clamp(p.y, -1, 1)) / TY_PI};
}

static const ty_primitive_type ovus_type = {
    .name = "ovus",
    .closed = true,
    .bounds = ovus_bounds,
    .cross = ovus_cross,
    .touch = ovus_touch,
    .inside = ovus_inside,
    .uv = ovus_uv,
};

ty_shape ty_shape_ovus(ty_arena *arena, double bottom_radius, double top_radius)
{
    if (bottom_radius < 0 || top_radius < 0)
        ty_fail(arena->errors, TY_NOWHERE, "the radii of an ovus cannot be negative");
    if (top_radius >= 2 * bottom_radius)
        return ty_shape_sphere(arena, ty_vec(0, bottom_radius, 0), top_radius);
    if (top_radius < 1e-9 * bottom_radius)
        return ty_shape_sphere(arena, ty_vec(0, 0, 0), bottom_radius);
    ovus o = {.unit = bottom_radius, .top = top_radius / bottom_radius};
    o.arc = 2 * ty_max(1, o.top);
    double to_bottom = o.arc - 1, to_top = o.arc - o.top;
    o.pivot.v = (to_bottom * to_bottom - to_top * to_top + 1) / 2;
    o.pivot.u = sqrt(ty_max(to_bottom * to_bottom - o.pivot.v * o.pivot.v, 0));
    return ty_shape_of(&ovus_type, TY_CLONE(arena, &o));
}
