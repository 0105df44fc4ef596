#include "geometry/shapes/analytic.h"

static ty_box sphere_bounds(const void *data)
{
    const ty_sphere_data *s = data;
    ty_vec3 reach = ty_vec(s->radius, s->radius, s->radius);
    return (ty_box){ty_sub(s->centre, reach), ty_add(s->centre, reach)};
}

static ty_box sphere_moved_bounds(const void *data, const ty_matrix *forward)
{
    const ty_sphere_data *s = data;
    return ty_round_bounds(forward, s->centre, ty_vec(0, 0, 0), s->radius);
}

/* Measured from the ray's closest approach, so that a small, far sphere keeps its digits. */
static ty_range sphere_chord(const void *data, const ty_ray *ray)
{
    const ty_sphere_data *s = data;
    ty_vec3 from_centre = ty_sub(ray->origin, s->centre);
    double scale = 1 / ty_dot(ray->direction, ray->direction);
    double middle = -ty_dot(from_centre, ray->direction) * scale;
    ty_vec3 closest = ty_step(from_centre, ray->direction, middle);
    double room = s->radius * s->radius - ty_dot(closest, closest);
    if (!(room > 0))
        return TY_NO_CHORD;
    double half = sqrt(room * scale);
    return (ty_range){middle - half, middle + half};
}

static bool sphere_inside(const void *data, ty_vec3 point)
{
    const ty_sphere_data *s = data;
    ty_vec3 from_centre = ty_sub(point, s->centre);
    return ty_dot(from_centre, from_centre) < s->radius * s->radius;
}

static void sphere_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    (void)ray, (void)element;
    const ty_sphere_data *s = data;
    contact->true_normal = ty_sub(contact->point, s->centre);
    contact->margin = TY_ROUNDING * (s->radius + ty_magnitude(s->centre));
}

static ty_uv sphere_uv(const void *data, ty_vec3 point, uint32_t element)
{
    (void)element;
    ty_vec3 p = ty_unit(ty_sub(point, ((const ty_sphere_data *)data)->centre));
    double turn = atan2(p.z, p.x) / (2 * TY_PI);
    return (ty_uv){turn < 0 ? turn + 1 : turn, 0.5 + asin(ty_clamp(p.y, -1, 1)) / TY_PI};
}

static void sphere_outline(const void *data, ty_outline *outline)
{
    const ty_sphere_data *s = data;
    outline->curved = true;
    outline->centre = s->centre;
    outline->quadric = (ty_quadric){.square = ty_vec(1, 1, 1), .constant = -s->radius * s->radius};
}

static const void *sphere_move(ty_arena *arena, const void *data, const ty_transform *transform)
{
    const ty_sphere_data *s = data;
    double scale = ty_matrix_similarity(&transform->forward);
    ty_sphere_data moved = {ty_matrix_point(&transform->forward, s->centre), s->radius * scale};
    return scale > 0 ? TY_CLONE(arena, &moved) : NULL;
}

static const ty_primitive_type sphere_type = {
    .name = "sphere",
    .analytic = TY_ANALYTIC_SPHERE,
    .bounds = sphere_bounds,
    .chord = sphere_chord,
    .touch = sphere_touch,
    .inside = sphere_inside,
    .uv = sphere_uv,
    .outline = sphere_outline,
    .moved_bounds = sphere_moved_bounds,
    .move = sphere_move,
};

ty_shape ty_shape_sphere(ty_arena *arena, ty_vec3 centre, double radius)
{
    if (isinf(ty_magnitude(centre)) || isinf(radius))
        return ty_shape_empty(TY_FLAW_INFINITE);
    ty_sphere_data s = {centre, fabs(radius)};
    return ty_shape_of(&sphere_type, TY_CLONE(arena, &s));
}
