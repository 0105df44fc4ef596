/* The signed distances to the primitives that have an outline, and to tori, under any transform. */
#include "geometry/primitive.h"
#include "geometry/distance/distance.h"

static ty_ssa_value halfspace_distance(ty_compiler *c, ty_halfspace side, const ty_matrix *to_local,
                                       ty_triple p)
{
    ty_vec3 normal = ty_matrix_normal(to_local, side.normal);
    double offset = side.offset - ty_dot(side.normal, to_local->offset);
    return line(c, dot(c, p, ty_unit(normal)), -1, offset / ty_length(normal));
}

/* The same surface, about the image of its centre. */
static ty_quadric quadric_in_world(const ty_quadric *local, const ty_matrix *to_local)
{
    ty_vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        ty_vec3 axis = ty_matrix_direction(to_local, ty_vec(i == 0, i == 1, i == 2));
        rows[i] = ty_matrix_normal(to_local, ty_quadric_apply(local, axis));
    }
    return (ty_quadric){.square = ty_vec(rows[0].x, rows[1].y, rows[2].z),
                        .mixed = ty_vec(2 * rows[0].y, 2 * rows[0].z, 2 * rows[1].z),
                        .linear = ty_matrix_normal(to_local, local->linear),
                        .constant = local->constant};
}

/* Sides come in opposite pairs. The walls that they and the quadric make are taken to meet at right
 * angles, which matters only to a solid that is cut out of another. */
static ty_ssa_value outline_distance(ty_compiler *c, const ty_solid *leaf,
                                     const ty_outline *outline, const ty_transform *place,
                                     ty_triple p)
{
    ty_ssa_value walls[TY_OUTLINE_SIDES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < outline->side_count; i++) {
        ty_ssa_value side = halfspace_distance(c, outline->sides[i], &place->inverse, p);
        if (i % 2 == 0)
            walls[count++] = side;
        else
            walls[count - 1] = lesser(c, walls[count - 1], side);
    }
    if (outline->curved) {
        ty_quadric quadric = quadric_in_world(&outline->quadric, &place->inverse);
        walls[count++] = ty_distance_to_quadric(
            c, &quadric, ty_matrix_point(&place->forward, outline->centre), p);
    }
    ty_ssa_value distance = walls[0], zero = number(c, 0);
    for (size_t i = 1; i < count; i++)
        distance = lesser(c, distance, walls[i]);
    if (count == 1 || !leaf->flipped)
        return distance;
    ty_triple beyond = triple(zero, zero, zero);
    for (size_t i = 0; i < count; i++)
        beyond.at[i] = lesser(c, walls[i], zero);
    return minus(c, positive_part(c, distance), length(c, beyond));
}

static bool are_square(ty_vec3 a, ty_vec3 b)
{
    return fabs(ty_dot(a, b)) <= 1e-6 * ty_length(a) * ty_length(b);
}

/* The tube is taken as straight where the point is, with an elliptic section. That is exact unless
 * the ring is oval, and then right to first order. */
static ty_ssa_value torus_distance(ty_compiler *c, double major, double minor,
                                   const ty_matrix *to_local, ty_triple p)
{
    ty_triple q = mapped(c, p, to_local);
    ty_ssa_value out = hypotenuse(c, q.x, q.z), from_core = line(c, out, 1, -major);
    double shrink = ty_matrix_similarity(to_local), rise = ty_length(to_local->row[1]);
    if (shrink > 0)
        return line(c, hypotenuse(c, from_core, q.y), -1 / shrink, minor / shrink);
    ty_triple gradient;
    q.x = line(c, q.x, 1, TY_NEGLIGIBLE * minor); /* The axis has no outward direction. */
    for (int i = 0; i < 3; i++)
        gradient.at[i] = dot(c, q, ty_vec(to_local->row[0].at[i], 0, to_local->row[2].at[i]));
    ty_ssa_value stretch = over(c, hypotenuse(c, q.x, q.z), length(c, gradient));
    ty_ssa_value radii[] = {line(c, stretch, minor, 0), number(c, minor / rise)};
    ty_ssa_value at[] = {times(c, from_core, stretch), line(c, q.y, 1 / rise, 0)};
    return ty_distance_to_ellipsoid(c, radii, at, 2);
}

bool ty_distance_to_primitive(ty_compiler *c, const ty_solid *leaf, ty_triple p,
                              ty_ssa_value *distance)
{
    ty_transform place = leaf->to_local ? *leaf->transform : ty_transform_identity();
    const ty_vec3 *rows = place.inverse.row;
    ty_outline outline;
    double major = 0, minor = 0;
    if (ty_solid_outline(leaf, &outline))
        *distance = outline_distance(c, leaf, &outline, &place, p);
    else if (ty_torus_radii(&leaf->primitive, &major, &minor) && are_square(rows[1], rows[0]) &&
             are_square(rows[1], rows[2]))
        *distance = torus_distance(c, major, minor, &place.inverse, p);
    else
        return false;
    return true;
}
