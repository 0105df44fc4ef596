#include "parser/build/shapes.h"

#include "field/field.h"
#include "geometry/roots.h"
#include "geometry/solid.h"
#include "parser/build/patterns.h"

double ty_check_defined(ty_parser *p, double value, ty_place place)
{
    return isinf(value) ? value : ty_check_finite(p, value, place);
}

ty_vec3 ty_check_defined_vector(ty_parser *p, ty_vec3 vector, ty_place place)
{
    for (int i = 0; i < 3; i++)
        ty_check_defined(p, vector.at[i], place);
    return vector;
}

void ty_check_length(ty_parser *p, size_t count, int announced, const char *what, ty_place place)
{
    if (announced < 0 || count != (size_t)announced)
        ty_fail(p->errors, place, "%s announces %d entries, but has %zu", what, announced, count);
}

ty_shape ty_polygon_end(ty_parser *p, int announced, const ty_vectors *points, ty_place place)
{
    ty_check_length(p, points->count, announced, "this polygon", place);
    return ty_shape_polygon(p->arena, points->items, points->count);
}

ty_isosurface *ty_isosurface_begin(ty_parser *p, const ty_function *function, ty_place place)
{
    ty_function_require_scalar(p, function, place);
    ty_isosurface isosurface = {
        .function = function,
        .field = ty_field_of_function(ty_build_compiler(p), function, NULL),
        .container = ty_shape_box(p->arena, ty_vec(-1, -1, -1), ty_vec(1, 1, 1)),
        .accuracy = TY_DEFAULT_ACCURACY,
    };
    return TY_CLONE(p->arena, &isosurface);
}

ty_ovus *ty_ovus_begin(ty_parser *p, double bottom_radius, double top_radius)
{
    ty_ovus ovus = {bottom_radius, top_radius, .distance = bottom_radius,
                    .inner_radius = 2 * ty_max(bottom_radius, top_radius)};
    return TY_CLONE(p->arena, &ovus);
}

ty_shape ty_poly_end(ty_parser *p, int degree, const ty_reals *terms, ty_place place)
{
    size_t needed =
        ty_poly_term_count(ty_check_range(p, degree, 2, TY_MAX_DEGREE, "the order", place));
    if (terms->count != needed)
        ty_fail(p->errors, place, "a polynomial of order %d has %zu terms, not %zu", degree, needed,
                terms->count);
    return ty_shape_poly(p->arena, degree, terms->items);
}

ty_polynomial_builder ty_polynomial_begin(ty_parser *p, int degree, ty_place place)
{
    ty_check_range(p, degree, 2, TY_MAX_DEGREE, "the order", place);
    return (ty_polynomial_builder){degree,
                                   TY_NEW_ARRAY(p->arena, double, ty_poly_term_count(degree))};
}

void ty_polynomial_set(ty_parser *p, ty_polynomial_builder builder, const int powers[3],
                       double factor, ty_place place)
{
    int left[3], rest = builder.degree;
    for (int i = 0; i < 3; i++)
        left[i] = rest -= ty_check_range(p, powers[i], 0, rest, "this power", place);
    builder
        .terms[ty_poly_term_count(left[0] - 1) + (size_t)(left[1] * (left[1] + 1) / 2 + left[2])] =
        factor;
}

const ty_vec3 *ty_points_checked(ty_parser *p, int announced, const ty_vectors *points,
                                 ty_place place)
{
    ty_check_length(p, points->count, announced, "this shape", place);
    return points->items;
}

ty_bicubic_patch *ty_patch_begin(ty_parser *p)
{
    ty_bicubic_patch patch = {.corners = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    return TY_CLONE(p->arena, &patch);
}

void ty_patch_corners(ty_bicubic_patch *patch, const ty_vec3 corners[4])
{
    for (int i = 0; i < 4; i++)
        patch->corners[i] = (ty_uv){corners[i].x, corners[i].y};
}

ty_shape ty_patch_end(ty_parser *p, ty_bicubic_patch *patch, const ty_vectors *points,
                      ty_place place)
{
    if (points->count != 16)
        ty_fail(p->errors, place, "a bicubic_patch has 16 points, not %zu", points->count);
    for (int i = 0; i < 16; i++)
        patch->points[i / 4][i % 4] = points->items[i];
    return ty_shape_bicubic_patch(p->arena, patch);
}

ty_parametric_builder *ty_parametric_begin(ty_parser *p, const ty_function *const functions[3],
                                           ty_vec3 from, ty_vec3 to, ty_place place)
{
    ty_parametric_builder builder = {{functions[0], functions[1], functions[2]},
                                     from,
                                     to,
                                     ty_shape_box(p->arena, ty_vec(-1, -1, -1), ty_vec(1, 1, 1))};
    for (int i = 0; i < 3; i++)
        ty_function_require_scalar(p, functions[i], place);
    return TY_CLONE(p->arena, &builder);
}

/* It is clipped only if it reaches out of its container. */
ty_shape ty_parametric_end(ty_parser *p, const ty_parametric_builder *builder)
{
    ty_compiler *compiler = ty_build_compiler(p);
    const ty_field *fields[3];
    for (int i = 0; i < 3; i++)
        fields[i] = ty_field_of_function(compiler, builder->functions[i], NULL);
    ty_shape shape =
        ty_shape_parametric(p->arena, fields, (ty_uv){builder->from.x, builder->from.y},
                            (ty_uv){builder->to.x, builder->to.y});
    const ty_solid *container = ty_solid_compile_one(p->arena, &builder->container, NULL);
    bool within = true;
    for (int i = 0; i < 8; i++)
        within &= ty_solid_inside(container, ty_box_corner(ty_shape_extent(&shape), i));
    if (!within)
        ty_shape_clip(p->arena, &shape, &builder->container);
    return shape;
}

static void take_four(ty_parser *p, const ty_number *number, double *four, ty_place place)
{
    ty_number wide = ty_to_width(p, number, 4, place);
    for (int i = 0; i < 4; i++)
        four[i] = ty_check_finite(p, wide.at[i], place);
}

ty_julia *ty_julia_begin(ty_parser *p, const ty_number *parameter, ty_place place)
{
    ty_julia julia = {.slice = {0, 0, 0, 1}, .function = "sqr", .iterations = 20, .precision = 20};
    take_four(p, parameter, julia.parameter, place);
    return TY_CLONE(p->arena, &julia);
}

void ty_julia_slice(ty_parser *p, ty_julia *julia, const ty_number *normal, double distance,
                    ty_place place)
{
    take_four(p, normal, julia->slice, place);
    julia->slice_distance = distance;
}
