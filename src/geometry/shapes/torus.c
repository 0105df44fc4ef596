/* A ring about the y axis. */
#include "geometry/primitive.h"
#include "geometry/roots.h"

typedef struct torus {
    double major, minor;
} torus;

/* The search starts this far out, where the quartic is surely positive. */
static const double CLEARANCE = 1.01;

static ty_box torus_bounds(const void *data)
{
    const torus *t = data;
    ty_vec3 reach = ty_vec(t->major + t->minor, t->minor, t->major + t->minor);
    return (ty_box){ty_negate(reach), reach};
}

static ty_box torus_moved_bounds(const void *data, const ty_matrix *forward)
{
    const torus *t = data;
    ty_vec3 zero = ty_vec(0, 0, 0);
    ty_box ring = ty_round_bounds(forward, zero, ty_vec(0, 1, 0), t->major);
    ty_vec3 tube = ty_scale(ty_box_size(ty_round_bounds(forward, zero, zero, t->minor)), 0.5);
    return (ty_box){ty_sub(ring.low, tube), ty_add(ring.high, tube)};
}

/* The interval of a ray from its closest approach that the ring can reach. */
static ty_range within_reach(const torus *t, const ty_ray *ray)
{
    double tube = CLEARANCE * t->minor, outer = t->major + tube;
    double room = outer * outer - ty_dot(ray->origin, ray->origin);
    if (!(room > 0))
        return TY_NO_CHORD;
    double half = sqrt(room / ty_dot(ray->direction, ray->direction));
    ty_range layer = ty_range_overlap(ty_linear_chord(ray->origin.y - tube, ray->direction.y),
                                      ty_linear_chord(-ray->origin.y - tube, -ray->direction.y));
    return ty_range_overlap(layer, (ty_range){-half, half});
}

static bool within_hole(const torus *t, ty_vec3 p)
{
    return t->major > t->minor &&
           p.x * p.x + p.z * p.z < (t->major - t->minor) * (t->major - t->minor);
}

static void torus_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const torus *t = data;
    ty_vec3 d = ray->direction;
    double dd = ty_dot(d, d), shift = -ty_dot(ray->origin, d) / dd;
    ty_ray near = {ty_ray_at(ray, shift), d};
    ty_range reach = within_reach(t, &near);
    if (!(reach.low < reach.high) || reach.high + shift <= list->along.low ||
        reach.low + shift >= list->along.high ||
        (within_hole(t, ty_ray_at(&near, reach.low)) &&
         within_hole(t, ty_ray_at(&near, reach.high))))
        return;

    /* (|p|^2 + R^2 - r^2)^2 - 4 R^2 (x^2 + z^2) */
    ty_vec3 p = near.origin;
    double ring = 4 * t->major * t->major, pd = 2 * ty_dot(p, d);
    double k = ty_dot(p, p) + t->major * t->major - t->minor * t->minor;
    double quartic[] = {
        k * k - ring * (p.x * p.x + p.z * p.z), 2 * (k * pd - ring * (p.x * d.x + p.z * d.z)),
        pd * pd + 2 * k * dd - ring * (d.x * d.x + d.z * d.z), 2 * dd * pd, dd * dd};
    double roots[4];
    int count = ty_polynomial_roots(quartic, 4, reach, roots);
    for (int i = 0; i < count; i++) {
        /* A tube thicker than the ring passes through itself, and leaves a spindle within. */
        bool spindle = k + dd * roots[i] * roots[i] < 0;
        ty_hit_list_add(list, shift + roots[i], spindle,
                        spindle ? TY_CROSS_THIN : TY_CROSS_BOUNDARY);
    }
}

static bool torus_inside(const void *data, ty_vec3 p)
{
    const torus *t = data;
    double out = sqrt(p.x * p.x + p.z * p.z) - t->major;
    return out * out + p.y * p.y < t->minor * t->minor;
}

static void torus_touch(const void *data, const ty_ray *ray, uint32_t spindle, ty_contact *contact)
{
    (void)ray;
    const torus *t = data;
    ty_vec3 p = contact->point;
    double outer = t->major + t->minor;
    contact->true_normal = ty_step(p, ty_unit(ty_vec(p.x, 0, p.z)), spindle ? t->major : -t->major);
    contact->margin = TY_ROUNDING * outer * outer / t->minor;
}

static ty_uv torus_uv(const void *data, ty_vec3 p, uint32_t element)
{
    (void)element;
    double out = sqrt(p.x * p.x + p.z * p.z) - ((const torus *)data)->major;
    return (ty_uv){0.5 - atan2(p.z, p.x) / (2 * TY_PI), 0.5 + atan2(p.y, out) / (2 * TY_PI)};
}

/* Each piece of a section lies round a place where the tube's core comes nearest to the plane. */
static void torus_landmarks(const void *data, const ty_landmark_query *query)
{
    const torus *t = data;
    ty_vec3 core[2];
    ty_circle_meets(ty_vec(0, 0, 0), ty_vec(0, 1, 0), t->major, query->plane, core);
    for (int i = 0; i < 2; i++) {
        double height = ty_dot(query->plane.normal, core[i]) - query->plane.offset;
        if (fabs(height) < t->minor)
            query->visit(query->context, ty_step(core[i], query->plane.normal, -height));
    }
}

static const ty_primitive_type torus_type = {
    .name = "torus",
    .closed = true,
    .bounds = torus_bounds,
    .cross = torus_cross,
    .touch = torus_touch,
    .inside = torus_inside,
    .uv = torus_uv,
    .landmarks = torus_landmarks,
    .moved_bounds = torus_moved_bounds,
};

ty_shape ty_shape_torus(ty_arena *arena, double major_radius, double minor_radius)
{
    torus t = {fabs(major_radius), fabs(minor_radius)};
    return ty_shape_of(&torus_type, TY_CLONE(arena, &t));
}

bool ty_torus_radii(const ty_primitive *primitive, double *major_radius, double *minor_radius)
{
    if (primitive->type != &torus_type)
        return false;
    *major_radius = ((const torus *)primitive->data)->major;
    *minor_radius = ((const torus *)primitive->data)->minor;
    return true;
}
