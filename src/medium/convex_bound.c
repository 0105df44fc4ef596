#include "medium/convex_bound.h"

/* How far a sphere may be from round and concentric, as a fraction of its radius. */
static const double sphere_tolerance = 1e-9;

static ty_halfspace transform_side(ty_halfspace side, const ty_matrix *to_local)
{
    if (!to_local)
        return side;
    return (ty_halfspace){ty_matrix_normal(to_local, side.normal),
                          side.offset - ty_dot(side.normal, to_local->offset)};
}

/* Changes the variables of a quadratic form and its linear part: the result at p is the original at
 * map(p). */
static ty_matrix pull_back(const ty_matrix *square, const ty_matrix *map)
{
    ty_matrix form = {.offset = ty_matrix_normal(map, square->offset)};
    for (int i = 0; i < 3; i++) {
        ty_vec3 column = ty_vec(map->row[0].at[i], map->row[1].at[i], map->row[2].at[i]);
        form.row[i] = ty_matrix_normal(map, ty_matrix_direction(square, column));
    }
    return form;
}

static ty_quadric_form transform_quadric(const ty_outline *outline, const ty_matrix *to_local)
{
    ty_vec3 square = outline->quadric.square, mixed = ty_scale(outline->quadric.mixed, 0.5);
    ty_quadric_form quadric = {
        .square = {.row = {ty_vec(square.x, mixed.x, mixed.y), ty_vec(mixed.x, square.y, mixed.z),
                           ty_vec(mixed.y, mixed.z, square.z)},
                   .offset = ty_scale(outline->quadric.linear, 0.5)},
        .centre = outline->centre,
        .constant = outline->quadric.constant,
    };
    ty_transform local;
    if (to_local && ty_transform_from_matrix(&local, to_local)) {
        quadric.square = pull_back(&quadric.square, to_local);
        quadric.centre = ty_matrix_point(&local.inverse, quadric.centre);
    }
    const ty_vec3 *row = quadric.square.row;
    quadric.is_sphere = row[0].x > 0 && row[1].y == row[0].x && row[2].z == row[0].x &&
                        ty_magnitude(ty_vec(row[0].y, row[0].z, row[1].z)) == 0 &&
                        ty_magnitude(quadric.square.offset) == 0;
    return quadric;
}

static void find_box(ty_convex *convex)
{
    convex->is_box = convex->quadric_count == 0;
    convex->box = ty_box_everything();
    for (const ty_halfspace *side = convex->sides; side < convex->sides + convex->side_count;
         side++) {
        convex->is_box &=
            (side->normal.x != 0) + (side->normal.y != 0) + (side->normal.z != 0) == 1;
        convex->box = ty_box_overlap(convex->box, ty_halfspace_bounds(*side));
    }
    convex->is_box &= !ty_box_is_empty(convex->box);
}

static bool add_outline(ty_convex *convex, const ty_outline *outline, const ty_matrix *to_local)
{
    if (convex->side_count + outline->side_count > TY_CONVEX_SIDES ||
        convex->quadric_count + outline->curved > TY_CONVEX_QUADRICS)
        return false;
    for (size_t i = 0; i < outline->side_count; i++)
        convex->sides[convex->side_count++] = transform_side(outline->sides[i], to_local);
    if (outline->curved)
        convex->quadrics[convex->quadric_count++] = transform_quadric(outline, to_local);
    find_box(convex);
    return true;
}

static bool add_leaf(ty_arena *arena, ty_convex_bound *bound, const ty_solid *leaf)
{
    ty_outline outline;
    if (!ty_solid_outline(leaf, &outline) || !outline.convex)
        return false;
    if (!leaf->inverse)
        return add_outline(&bound->body, &outline, leaf->to_local);
    if (!outline.curved && outline.side_count == 1) {
        ty_halfspace *side = &outline.sides[0];
        *side = (ty_halfspace){ty_negate(side->normal), -side->offset};
        return add_outline(&bound->body, &outline, leaf->to_local);
    }
    if (bound->hole)
        return false;
    ty_convex *hole = TY_NEW(arena, ty_convex);
    bound->hole = hole;
    return add_outline(hole, &outline, leaf->to_local);
}

/* Intersects the bound with a solid. The recursion is bounded, since CSG depth is limited when the
 * solid is built. */
static bool add_solid(ty_arena *arena, ty_convex_bound *bound, const ty_solid *solid)
{
    if (solid->clip && !add_solid(arena, bound, solid->clip))
        return false;
    if (solid->kind == TY_SOLID_LEAF)
        return add_leaf(arena, bound, solid);
    if (solid->inverse || solid->child_count == 0 ||
        (solid->kind != TY_SOLID_INTERSECTION && solid->child_count > 1))
        return false;
    for (size_t i = 0; i < solid->child_count; i++)
        if (!add_solid(arena, bound, &solid->children[i]))
            return false;
    return true;
}

const ty_convex_bound *ty_convex_bound_of(ty_arena *arena, const ty_solid *solid)
{
    ty_convex_bound bound = {0};
    return !solid || add_solid(arena, &bound, solid) ? TY_CLONE(arena, &bound) : NULL;
}

bool ty_convex_ellipsoid(const ty_convex *convex, ty_matrix *ellipsoid)
{
    const ty_quadric_form *quadric = &convex->quadrics[0];
    ty_transform form;
    if (convex->side_count > 0 || convex->quadric_count != 1 ||
        ty_magnitude(quadric->square.offset) > 0 ||
        !ty_transform_from_matrix(&form, &quadric->square))
        return false;
    *ellipsoid = (ty_matrix){.offset = quadric->centre};
    for (int i = 0; i < 3; i++)
        ellipsoid->row[i] = ty_scale(form.inverse.row[i], -quadric->constant);
    return true;
}

ty_matrix ty_ellipsoid_of_box(ty_box box)
{
    ty_vec3 size = ty_box_size(box);
    ty_matrix ellipsoid = {.offset = ty_box_centre(box)};
    for (int i = 0; i < 3; i++)
        ellipsoid.row[i].at[i] = 0.75 * size.at[i] * size.at[i];
    return ellipsoid;
}

double ty_convex_radius(const ty_convex *convex, const ty_transform *frame)
{
    if (convex->side_count > 0 || convex->quadric_count != 1)
        return 0;
    const ty_quadric_form *quadric = &convex->quadrics[0];
    ty_matrix form = pull_back(&quadric->square, &frame->forward);
    double scale = form.row[0].x, radius = sqrt(-quadric->constant / scale);
    double deviation = (ty_magnitude(ty_matrix_point(&frame->inverse, quadric->centre)) +
                        ty_magnitude(form.offset) / scale) /
                       radius;
    for (int i = 0; i < 3; i++) {
        form.row[i].at[i] -= scale;
        deviation += ty_magnitude(form.row[i]) / scale;
    }
    return deviation < sphere_tolerance ? radius : 0;
}

bool ty_convex_sphere(const ty_convex *convex, ty_sphere_bound *sphere)
{
    ty_transform frame = ty_transform_translate(convex->quadrics[0].centre);
    *sphere = (ty_sphere_bound){convex->quadrics[0].centre, ty_convex_radius(convex, &frame)};
    return sphere->radius > 0;
}

/* Over a distance d, the form changes by no more than |gradient| d + curvature d^2. */
static double quadric_clearance(const ty_quadric_form *quadric, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(point, quadric->centre),
            half_gradient = ty_matrix_point(&quadric->square, offset);
    double value =
        fabs(ty_dot(ty_add(half_gradient, quadric->square.offset), offset) + quadric->constant);
    double slope = ty_length(half_gradient), curvature = 0;
    for (int i = 0; i < 3; i++) {
        ty_vec3 row = quadric->square.row[i];
        curvature = ty_max(curvature, fabs(row.x) + fabs(row.y) + fabs(row.z));
    }
    return value / (slope + sqrt(slope * slope + curvature * value));
}

static double clearance_of(const ty_convex *convex, ty_vec3 point)
{
    double least = INFINITY;
    for (const ty_halfspace *side = convex->sides; side < convex->sides + convex->side_count;
         side++)
        least = ty_min(least,
                       fabs(side->offset - ty_dot(side->normal, point)) / ty_length(side->normal));
    for (size_t i = 0; i < convex->quadric_count; i++)
        least = ty_min(least, quadric_clearance(&convex->quadrics[i], point));
    return least;
}

double ty_convex_bound_clearance(const ty_convex_bound *bound, ty_vec3 point)
{
    return ty_min(clearance_of(&bound->body, point),
                  bound->hole ? clearance_of(bound->hole, point) : INFINITY);
}
