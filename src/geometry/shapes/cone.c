/* Cones, double cones and cylinders, closed and open. */
#include "geometry/roots.h"
#include "geometry/shapes/analytic.h"
#include "geometry/shapes/axial_uv.h"

static ty_box cone_moved_bounds(const void *data, const ty_matrix *forward)
{
    const ty_cone_data *c = data;
    double cap_radius = ty_max(c->radius + c->flare * c->length, 0);
    return ty_box_join(
        ty_round_bounds(forward, c->base, c->axis, c->radius),
        ty_round_bounds(forward, ty_step(c->base, c->axis, c->length), c->axis, cap_radius));
}

static ty_box cone_bounds(const void *data)
{
    ty_transform identity = ty_transform_identity();
    return cone_moved_bounds(data, &identity.forward);
}

static inline ty_range between_ends(const ty_cone_data *c, const ty_ray *ray)
{
    double height = ty_dot(ty_sub(ray->origin, c->base), c->axis);
    double climb = ty_dot(ray->direction, c->axis);
    if (climb == 0)
        return height >= 0 && height <= c->length ? (ty_range){-INFINITY, INFINITY} : TY_NO_CHORD;
    double slope = 1 / climb, base = -height * slope, cap = (c->length - height) * slope;
    return (ty_range){ty_min(base, cap), ty_max(base, cap)};
}

/* Where a ray is within the endless wall. It may be wrong beyond the apex, which the ends cut off.
 * The discriminant is written by Lagrange's identity, so that a thin, far cone keeps its digits. */
static inline ty_range within_wall(const ty_cone_data *c, const ty_ray *ray)
{
    ty_vec3 from_base = ty_sub(ray->origin, c->base);
    double height = ty_dot(from_base, c->axis), climb = ty_dot(ray->direction, c->axis);
    ty_vec3 p = ty_step(from_base, c->axis, -height), d = ty_step(ray->direction, c->axis, -climb);
    double radius = c->radius + c->flare * height, growth = c->flare * climb;
    ty_vec3 reach = ty_step(ty_scale(d, radius), p, -growth);
    double miss = ty_dot(ty_cross(p, d), c->axis);
    double discriminant = ty_dot(reach, reach) - miss * miss;
    double a = ty_dot(d, d) - growth * growth;
    if (discriminant < 0 && a >= 0)
        return TY_NO_CHORD;
    double b = ty_dot(p, d) - growth * radius, constant = ty_dot(p, p) - radius * radius;
    if (a == 0)
        return ty_linear_chord(constant, 2 * b);
    ty_range roots = ty_quadratic_roots(a, b, constant, ty_max(discriminant, 0));
    if (a > 0)
        return roots;
    return growth > 0 ? (ty_range){roots.high, INFINITY} : (ty_range){-INFINITY, roots.low};
}

static ty_range cone_chord(const void *data, const ty_ray *ray)
{
    ty_range wall = within_wall(data, ray);
    return wall.low <= wall.high ? ty_range_overlap(wall, between_ends(data, ray)) : TY_NO_CHORD;
}

static void cross(const ty_cone_data *c, const ty_ray *ray, ty_crossing end, ty_hit_list *list)
{
    ty_range wall = within_wall(c, ray), chord = ty_range_overlap(wall, between_ends(c, ray));
    if (!(chord.low < chord.high))
        return;
    ty_hit_list_add(list, chord.low, TY_ENTRY, chord.low == wall.low ? TY_CROSS_BOUNDARY : end);
    ty_hit_list_add(list, chord.high, TY_EXIT, chord.high == wall.high ? TY_CROSS_BOUNDARY : end);
}

static void open_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    cross(data, ray, TY_CROSS_INVISIBLE, list);
}

static bool cone_inside(const void *data, ty_vec3 point)
{
    const ty_cone_data *c = data;
    ty_vec3 from_base = ty_sub(point, c->base);
    double height = ty_dot(from_base, c->axis);
    return height >= 0 && height <= c->length &&
           ty_length(ty_step(from_base, c->axis, -height)) < c->radius + c->flare * height;
}

static void cone_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    const ty_cone_data *c = data;
    ty_range wall = within_wall(c, ray), ends = between_ends(c, ray);
    contact->margin = TY_ROUNDING * (ty_magnitude(c->base) + c->length + c->radius);
    if (element == TY_ENTRY ? ends.low > wall.low : ends.high < wall.high) {
        bool at_cap = (ty_dot(ray->direction, c->axis) < 0) == (element == TY_ENTRY);
        contact->true_normal = at_cap ? c->axis : ty_negate(c->axis);
        return;
    }
    ty_vec3 from_base = ty_sub(contact->point, c->base);
    ty_vec3 outwards = ty_step(from_base, c->axis, -ty_dot(from_base, c->axis));
    contact->true_normal = ty_step(outwards, c->axis, -c->flare * ty_length(outwards));
}

static ty_uv cone_uv(const void *data, ty_vec3 point, uint32_t element)
{
    (void)element;
    const ty_cone_data *c = data;
    ty_vec3 from_base = ty_sub(point, c->base);
    return ty_axial_uv(from_base, c->axis, c->length,
                       fabs(c->radius + c->flare * ty_dot(from_base, c->axis)));
}

static void cone_outline(const void *data, ty_outline *outline)
{
    const ty_cone_data *c = data;
    double base = ty_dot(c->axis, c->base);
    outline->sides[0] = (ty_halfspace){ty_negate(c->axis), -base};
    outline->sides[1] = (ty_halfspace){c->axis, base + c->length};
    outline->side_count = 2;
    outline->curved = true;
    outline->centre = c->base;
    ty_vec3 a = c->axis, k = ty_scale(a, -(1 + c->flare * c->flare));
    outline->quadric = (ty_quadric){
        .square = ty_add(ty_vec(1, 1, 1), ty_mul(a, k)),
        .mixed = ty_vec(2 * a.x * k.y, 2 * a.x * k.z, 2 * a.y * k.z),
        .linear = ty_scale(a, -2 * c->radius * c->flare),
        .constant = -c->radius * c->radius,
    };
}

static void open_outline(const void *data, ty_outline *outline)
{
    cone_outline(data, outline);
    outline->open = true;
}

static const void *cone_move(ty_arena *arena, const void *data, const ty_transform *transform)
{
    const ty_cone_data *c = data;
    double scale = ty_matrix_similarity(&transform->forward);
    ty_cone_data moved = {ty_matrix_point(&transform->forward, c->base),
                          ty_unit(ty_matrix_direction(&transform->forward, c->axis)),
                          c->length * scale, c->radius * scale, c->flare};
    return scale > 0 ? TY_CLONE(arena, &moved) : NULL;
}

#define CONE_MEMBERS                                                                   \
    .name = "cone", .bounds = cone_bounds, .touch = cone_touch, .inside = cone_inside, \
    .moved_bounds = cone_moved_bounds, .move = cone_move
#define CLOSED_MEMBERS \
    CONE_MEMBERS, .analytic = TY_ANALYTIC_CONE, .chord = cone_chord, .outline = cone_outline
#define OPEN_MEMBERS CONE_MEMBERS, .cross = open_cross, .outline = open_outline

static const ty_primitive_type mapped_closed_type = {CLOSED_MEMBERS, .uv = cone_uv};
static const ty_primitive_type mapped_open_type = {OPEN_MEMBERS, .uv = cone_uv};
static const ty_primitive_type closed_type = {CLOSED_MEMBERS,
                                              .in_version_3_8 = &mapped_closed_type};
static const ty_primitive_type open_type = {OPEN_MEMBERS, .in_version_3_8 = &mapped_open_type};

/* Radii of opposite signs make two cones that meet at their tips. */
typedef struct double_cone {
    ty_cone_data halves[2];
    ty_crossing end;
} double_cone;

static ty_box double_bounds(const void *data)
{
    const double_cone *d = data;
    return ty_box_join(cone_bounds(&d->halves[0]), cone_bounds(&d->halves[1]));
}

static void double_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const double_cone *d = data;
    cross(&d->halves[0], ray, d->end, list);
    cross(&d->halves[1], ray, d->end, list);
}

static const ty_cone_data *half_at(const double_cone *d, ty_vec3 point)
{
    return &d->halves[ty_dot(ty_sub(point, d->halves[1].base), d->halves[1].axis) > 0];
}

static void double_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    cone_touch(half_at(data, contact->point), ray, element, contact);
}

static bool double_inside(const void *data, ty_vec3 point)
{
    return cone_inside(half_at(data, point), point);
}

static ty_uv double_uv(const void *data, ty_vec3 point, uint32_t element)
{
    const double_cone *d = data;
    ty_cone_data whole = d->halves[0];
    whole.length += d->halves[1].length;
    return cone_uv(&whole, point, element);
}

#define DOUBLE_MEMBERS                                                                     \
    .name = "cone", .bounds = double_bounds, .cross = double_cross, .touch = double_touch, \
    .inside = double_inside

static const ty_primitive_type mapped_double_type = {DOUBLE_MEMBERS, .uv = double_uv};
static const ty_primitive_type double_type = {DOUBLE_MEMBERS,
                                              .in_version_3_8 = &mapped_double_type};

static ty_shape double_cone_of(ty_arena *arena, const ty_cone *given, double length)
{
    ty_vec3 axis = ty_unit(ty_sub(given->cap, given->base));
    double radius = fabs(given->base_radius), flare = (radius + fabs(given->cap_radius)) / length;
    double waist = radius / flare;
    double_cone d = {{{given->base, axis, waist, radius, -flare},
                      {ty_step(given->base, axis, waist), axis, length - waist, 0, flare}},
                     given->open ? TY_CROSS_INVISIBLE : TY_CROSS_BOUNDARY};
    return ty_shape_of(&double_type, TY_CLONE(arena, &d));
}

ty_shape ty_shape_cone(ty_arena *arena, const ty_cone *given)
{
    ty_vec3 axis = ty_sub(given->cap, given->base);
    double length = ty_length(axis), radius = fabs(given->base_radius);
    if (!isfinite(length + radius + given->cap_radius))
        return ty_shape_empty(TY_FLAW_INFINITE);
    if (!(length > 0))
        ty_fail(arena->errors, TY_NOWHERE, "the two ends of a %s cannot be the same point",
                given->base_radius == given->cap_radius ? "cylinder" : "cone");
    if (given->base_radius * given->cap_radius < 0)
        return double_cone_of(arena, given, length);
    ty_cone_data c = {given->base, ty_unit(axis), length, radius,
                      (fabs(given->cap_radius) - radius) / length};
    return ty_shape_of(given->open ? &open_type : &closed_type, TY_CLONE(arena, &c));
}
