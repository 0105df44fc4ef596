/* Barr's superquadric (1981): the unit ball of a norm in z and of another in x and y. */
#include "geometry/shapes/implicit.h"

enum { SAMPLES = 8 }; /* Between two planes of symmetry. */

typedef struct superellipsoid {
    double inner, outer; /* The powers of the two norms. */
} superellipsoid;

/* Also sets the norm's slopes by a and b, which are not negative. */
static double norm(double a, double b, double power, double slopes[2])
{
    double large = ty_max(a, b), small = ty_min(a, b);
    double share =
        small > 0 ? power == 2 ? small * small / (large * large) : exp(power * log(small / large))
                  : 0;
    double value = share < 0x1p-53 ? large
                   : power == 2    ? large * sqrt(1 + share)
                                   : large * exp(log1p(share) / power);
    slopes[a < b] = large > 0 ? value / (large * (1 + share)) : 0;
    slopes[a >= b] = small > 0 ? value * share / (small * (1 + share)) : 0;
    return value;
}

static double excess(const void *data, ty_vec3 p, ty_vec3 *gradient)
{
    const superellipsoid *s = data;
    double flat[2] = {0}, steep[2] = {0};
    double value = norm(norm(fabs(p.x), fabs(p.y), s->inner, flat), fabs(p.z), s->outer, steep);
    *gradient = ty_vec(copysign(flat[0] * steep[0], p.x), copysign(flat[1] * steep[0], p.y),
                       copysign(steep[1], p.z));
    return value - 1;
}

static ty_box superellipsoid_bounds(const void *data)
{
    (void)data;
    return (ty_box){ty_vec(-1, -1, -1), ty_vec(1, 1, 1)};
}

static bool superellipsoid_inside(const void *data, ty_vec3 point)
{
    return excess(data, point, &(ty_vec3){0}) < 0;
}

/* A pinched one has its thin blades in the planes of symmetry, so each of those gets a sample. */
static void cross_pinched(const ty_implicit *implicit, ty_range reach, ty_hit_list *list)
{
    const ty_ray *ray = implicit->ray;
    double last = ty_max(reach.low, list->along.low);
    bool inside = list->inside =
        last < reach.high && superellipsoid_inside(implicit->data, ty_ray_at(ray, last));
    while (last < ty_min(reach.high, list->along.high)) {
        double from = last, to = reach.high;
        for (int axis = 0; axis < 3; axis++) {
            double plane = -ray->origin.at[axis] / ray->direction.at[axis];
            to = plane > from && plane < to ? plane : to;
        }
        for (int i = 1; i <= SAMPLES && last < list->along.high; i++) {
            double next = i < SAMPLES ? ty_lerp(from, to, (double)i / SAMPLES) : to;
            if (superellipsoid_inside(implicit->data, ty_ray_at(ray, next)) != inside) {
                ty_hit_list_add(
                    list, ty_implicit_refine(implicit, inside ? last : next, inside ? next : last),
                    0, TY_CROSS_BOUNDARY);
                inside = !inside;
            }
            last = next;
        }
    }
}

static void superellipsoid_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const superellipsoid *s = data;
    const double side = 1.0001;
    const ty_box box = {ty_vec(-side, -side, -side), ty_vec(side, side, side)};
    ty_range reach = ty_box_clip(&box, ray, (ty_range){-INFINITY, INFINITY});
    (s->inner >= 1 && s->outer >= 1 ? ty_implicit_cross_convex : cross_pinched)(
        &(ty_implicit){excess, data, ray}, reach, list);
}

static void superellipsoid_touch(const void *data, const ty_ray *ray, uint32_t element,
                                 ty_contact *contact)
{
    (void)ray, (void)element;
    excess(data, contact->point, &contact->true_normal);
    contact->margin = 16 * TY_IMPLICIT_ERROR;
}

static const ty_primitive_type superellipsoid_type = {
    .name = "superellipsoid",
    .closed = true,
    .bounds = superellipsoid_bounds,
    .cross = superellipsoid_cross,
    .touch = superellipsoid_touch,
    .inside = superellipsoid_inside,
};

ty_shape ty_shape_superellipsoid(ty_arena *arena, double east_west, double north_south)
{
    const double sharpest = 1e-9;
    if (east_west < 0 || north_south < 0)
        ty_fail(arena->errors, TY_NOWHERE, "the exponents of a superellipsoid cannot be negative");
    superellipsoid s = {2 / ty_max(east_west, sharpest), 2 / ty_max(north_south, sharpest)};
    return ty_shape_of(&superellipsoid_type, TY_CLONE(arena, &s));
}
