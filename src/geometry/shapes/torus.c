/* A ring about the y axis. */
#include "geometry/roots.h"
#include "geometry/shapes/analytic.h"

/* The height of the spindle's tips. */
static double tip_of(const ty_torus_data *t)
{
    return sqrt(t->minor * t->minor - t->major * t->major);
}

static ty_box torus_bounds(const void *data)
{
    const ty_torus_data *t = data;
    ty_vec3 reach = t->mode == TY_SHAPE_INTERSECTION
                        ? ty_vec(t->minor - t->major, tip_of(t), t->minor - t->major)
                        : ty_vec(t->major + t->minor, t->minor, t->major + t->minor);
    return (ty_box){ty_negate(reach), reach};
}

static ty_box torus_moved_bounds(const void *data, const ty_matrix *forward)
{
    const ty_torus_data *t = data;
    ty_vec3 zero = ty_vec(0, 0, 0);
    ty_box ring = ty_round_bounds(forward, zero, ty_vec(0, 1, 0), t->major);
    ty_vec3 tube = ty_scale(ty_box_size(ty_round_bounds(forward, zero, zero, t->minor)), 0.5);
    return (ty_box){ty_sub(ring.low, tube), ty_add(ring.high, tube)};
}

/* The interval of a ray from its closest approach that the ring can reach. */
static ty_range within_reach(const ty_torus_data *t, const ty_ray *ray)
{
    double tube = TY_TORUS_CLEARANCE * t->minor, outer = t->major + tube;
    double room = outer * outer - ty_dot(ray->origin, ray->origin);
    if (!(room > 0))
        return TY_NO_CHORD;
    double half = sqrt(room / ty_dot(ray->direction, ray->direction));
    ty_range layer = ty_range_overlap(ty_linear_chord(ray->origin.y - tube, ray->direction.y),
                                      ty_linear_chord(-ray->origin.y - tube, -ray->direction.y));
    return ty_range_overlap(layer, (ty_range){-half, half});
}

static bool within_hole(const ty_torus_data *t, ty_vec3 p)
{
    return t->major > t->minor &&
           p.x * p.x + p.z * p.z < (t->major - t->minor) * (t->major - t->minor);
}

/* Both surfaces meet at the tips, so a ray along the axis has only double roots, which the search
 * would miss. Returns false for any other ray. */
static bool cross_tips(const ty_torus_data *t, const ty_ray *near, double shift, ty_hit_list *list)
{
    ty_vec3 p = near->origin, d = near->direction;
    if (t->minor <= t->major || fabs(d.x) + fabs(d.z) > TY_PARALLEL * fabs(d.y) ||
        fabs(p.x) + fabs(p.z) > TY_PARALLEL * t->minor)
        return false;
    for (int side = -1; side <= 1 && t->mode != TY_SHAPE_DIFFERENCE; side += 2)
        ty_hit_list_add(list, shift + side * tip_of(t) / fabs(d.y),
                        t->mode == TY_SHAPE_INTERSECTION, TY_CROSS_BOUNDARY);
    return true;
}

static void add_root(const ty_torus_data *t, double distance, bool spindle, ty_hit_list *list)
{
    if (t->mode != (spindle ? TY_SHAPE_MERGE : TY_SHAPE_INTERSECTION))
        ty_hit_list_add(list, distance, spindle,
                        spindle && t->mode == TY_SHAPE_UNION ? TY_CROSS_THIN : TY_CROSS_BOUNDARY);
}

static void torus_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const ty_torus_data *t = data;
    ty_vec3 d = ray->direction;
    double dd = ty_dot(d, d), shift = -ty_dot(ray->origin, d) / dd;
    ty_ray near = {ty_ray_at(ray, shift), d};
    ty_range reach = within_reach(t, &near);
    if (!(reach.low < reach.high) || reach.high + shift <= list->along.low ||
        reach.low + shift >= list->along.high ||
        (within_hole(t, ty_ray_at(&near, reach.low)) &&
         within_hole(t, ty_ray_at(&near, reach.high))) ||
        cross_tips(t, &near, shift, list))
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
    for (int i = 0; i < count; i++)
        add_root(t, shift + roots[i], k + dd * roots[i] * roots[i] < 0, list);
}

static bool torus_inside(const void *data, ty_vec3 p)
{
    const ty_torus_data *t = data;
    double out = sqrt(p.x * p.x + p.z * p.z), room = t->minor * t->minor - p.y * p.y;
    bool near_side = (out - t->major) * (out - t->major) < room;
    bool far_side = (out + t->major) * (out + t->major) < room;
    return t->mode == TY_SHAPE_INTERSECTION
               ? far_side
               : near_side && !(far_side && t->mode == TY_SHAPE_DIFFERENCE);
}

/* The spindle's normal points out of it even where it is a cavity, so that, as in POV-Ray, an
 * interior_texture always faces into it. */
static void torus_touch(const void *data, const ty_ray *ray, uint32_t spindle, ty_contact *contact)
{
    (void)ray;
    const ty_torus_data *t = data;
    ty_vec3 p = contact->point;
    double outer = t->major + t->minor;
    contact->true_normal = ty_step(p, ty_unit(ty_vec(p.x, 0, p.z)), spindle ? t->major : -t->major);
    contact->margin = TY_ROUNDING * outer * outer / t->minor;
}

static ty_uv torus_uv(const void *data, ty_vec3 p, uint32_t element)
{
    (void)element;
    double out = sqrt(p.x * p.x + p.z * p.z) - ((const ty_torus_data *)data)->major;
    return (ty_uv){0.5 - atan2(p.z, p.x) / (2 * TY_PI), 0.5 + atan2(p.y, out) / (2 * TY_PI)};
}

/* Each piece of a section lies round a place where the tube's core comes nearest to the plane. */
static void torus_landmarks(const void *data, const ty_landmark_query *query)
{
    const ty_torus_data *t = data;
    ty_vec3 core[2];
    ty_circle_meets(ty_vec(0, 0, 0), ty_vec(0, 1, 0), t->major, query->plane, core);
    for (int i = 0; i < 2; i++) {
        double height = ty_dot(query->plane.normal, core[i]) - query->plane.offset;
        if (fabs(height) < t->minor)
            query->visit(query->context, ty_step(core[i], query->plane.normal, -height));
    }
}

#define TORUS_MEMBERS                                                              \
    .name = "torus", .closed = true, .bounds = torus_bounds, .cross = torus_cross, \
    .touch = torus_touch, .inside = torus_inside, .uv = torus_uv

static const ty_primitive_type torus_type = {TORUS_MEMBERS, .analytic = TY_ANALYTIC_TORUS,
                                             .landmarks = torus_landmarks,
                                             .moved_bounds = torus_moved_bounds};

/* The spindle alone, or all but the spindle. */
static const ty_primitive_type part_type = {TORUS_MEMBERS};

ty_shape ty_shape_spindle_torus(ty_arena *arena, double major_radius, double minor_radius,
                                ty_shape_kind mode)
{
    ty_torus_data t = {fabs(major_radius), fabs(minor_radius), mode};
    if (isinf(t.major + t.minor))
        return ty_shape_empty(TY_FLAW_INFINITE);
    if (minor_radius < 0 && major_radius >= 0)
        return ty_shape_empty(TY_FLAW_NEGATIVE);
    if (t.major <= TY_PARALLEL * t.minor) /* All is spindle, and every root would be double. */
        return ty_shape_sphere(arena, ty_vec(0, 0, 0), mode == TY_SHAPE_DIFFERENCE ? 0 : t.minor);
    if (t.minor <= t.major && mode == TY_SHAPE_INTERSECTION)
        return ty_shape_empty(TY_FLAW_NO_SPINDLE);
    t.mode = t.minor > t.major ? mode : TY_SHAPE_UNION;
    bool whole = t.mode == TY_SHAPE_UNION || t.mode == TY_SHAPE_MERGE;
    return ty_shape_of(whole ? &torus_type : &part_type, TY_CLONE(arena, &t));
}

ty_shape ty_shape_torus(ty_arena *arena, double major_radius, double minor_radius)
{
    return ty_shape_spindle_torus(arena, major_radius, minor_radius, TY_SHAPE_UNION);
}

bool ty_torus_radii(const ty_primitive *primitive, double *major_radius, double *minor_radius)
{
    if (primitive->type != &torus_type)
        return false;
    *major_radius = ((const ty_torus_data *)primitive->data)->major;
    *minor_radius = ((const ty_torus_data *)primitive->data)->minor;
    return true;
}
