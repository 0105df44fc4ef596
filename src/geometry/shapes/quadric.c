#include "geometry/primitive.h"
#include "geometry/roots.h"

/* Finite along the axes in which an upright ellipsoid or cylinder is. */
static ty_box quadric_bounds(const void *data)
{
    const ty_quadric *q = data;
    ty_box box = ty_box_everything();
    if (ty_magnitude(q->mixed) > 0)
        return box;
    double depth = -q->constant;
    for (int i = 0; i < 3; i++) {
        if (q->square.at[i] > 0)
            depth += q->linear.at[i] * q->linear.at[i] / (4 * q->square.at[i]);
        else if (q->square.at[i] < 0 || q->linear.at[i] != 0)
            return box;
    }
    for (int i = 0; i < 3; i++)
        if (q->square.at[i] > 0) {
            double centre = -q->linear.at[i] / (2 * q->square.at[i]);
            double reach = sqrt(ty_max(depth, 0) / q->square.at[i]);
            box.low.at[i] = centre - reach;
            box.high.at[i] = centre + reach;
        }
    return box;
}

static void quadric_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const ty_quadric *q = data;
    ty_vec3 d = ray->direction;
    double shift = -ty_dot(ray->origin, d) / ty_dot(d, d);
    ty_vec3 p = ty_ray_at(ray, shift);
    double a = ty_dot(ty_quadric_apply(q, d), d), b = ty_dot(ty_quadric_gradient(q, p), d) / 2;
    double c = ty_quadric_value(q, p), discriminant = b * b - a * c;
    list->inside = a != 0 ? a < 0 : b != 0 ? b > 0 : c < 0;
    if (!(discriminant > 0))
        return;
    if (a == 0) {
        ty_hit_list_add(list, shift - c / (2 * b), 0, TY_CROSS_BOUNDARY);
        return;
    }
    ty_range roots = ty_quadratic_roots(a, b, c, discriminant);
    ty_hit_list_add(list, shift + roots.low, 0, TY_CROSS_BOUNDARY);
    ty_hit_list_add(list, shift + roots.high, 0, TY_CROSS_BOUNDARY);
}

static bool quadric_inside(const void *data, ty_vec3 point)
{
    return ty_quadric_value(data, point) < 0;
}

static void quadric_touch(const void *data, const ty_ray *ray, uint32_t element,
                          ty_contact *contact)
{
    (void)ray, (void)element;
    const ty_quadric *q = data;
    double size = ty_magnitude(contact->point);
    double terms = (ty_magnitude(q->square) + ty_magnitude(q->mixed)) * size * size +
                   ty_magnitude(q->linear) * size + fabs(q->constant);
    contact->true_normal = ty_quadric_gradient(q, contact->point);
    contact->margin = TY_ROUNDING * terms / ty_length(contact->true_normal);
}

static void quadric_outline(const void *data, ty_outline *outline)
{
    outline->curved = true;
    outline->convex = false;
    outline->quadric = *(const ty_quadric *)data;
    outline->centre = ty_vec(0, 0, 0);
}

static const ty_primitive_type quadric_type = {
    .name = "quadric",
    .closed = true,
    .bounds = quadric_bounds,
    .cross = quadric_cross,
    .touch = quadric_touch,
    .inside = quadric_inside,
    .outline = quadric_outline,
};

ty_shape ty_shape_quadric(ty_arena *arena, const ty_quadric *quadric)
{
    return ty_shape_of(&quadric_type, TY_CLONE(arena, quadric));
}
