/* The primitives that take more than a call of their constructor. */
#ifndef TY_PARSER_BUILD_SHAPES_H
#define TY_PARSER_BUILD_SHAPES_H

#include "geometry/primitives.h"
#include "parser/build/pictures.h"

typedef TY_LIST(ty_vec3) ty_vectors;

/* Each returns its argument, which may be infinite, or fails at `place` if it is not a number. */
double ty_check_defined(ty_parser *p, double value, ty_place place);
ty_vec3 ty_check_defined_vector(ty_parser *p, ty_vec3 vector, ty_place place);

/* Fails unless a list has as many items as it announced. */
void ty_check_length(ty_parser *p, size_t count, int announced, const char *what, ty_place place);

ty_shape ty_polygon_end(ty_parser *p, int announced, const ty_vectors *points, ty_place place);

ty_isosurface *ty_isosurface_begin(ty_parser *p, const ty_function *function, ty_place place);

ty_ovus *ty_ovus_begin(ty_parser *p, double bottom_radius, double top_radius);

typedef TY_LIST(double) ty_reals;
typedef TY_LIST(ty_ball) ty_balls;

ty_shape ty_poly_end(ty_parser *p, int degree, const ty_reals *terms, ty_place place);

typedef struct ty_polynomial_builder {
    int degree;
    double *terms;
} ty_polynomial_builder;

ty_polynomial_builder ty_polynomial_begin(ty_parser *p, int degree, ty_place place);
void ty_polynomial_set(ty_parser *p, ty_polynomial_builder builder, const int powers[3],
                       double factor, ty_place place);

/* The points, once they are known to be as many as a shape announced. */
const ty_vec3 *ty_points_checked(ty_parser *p, int announced, const ty_vectors *points,
                                 ty_place place);

ty_bicubic_patch *ty_patch_begin(ty_parser *p);
void ty_patch_corners(ty_bicubic_patch *patch, const ty_vec3 corners[4]);
ty_shape ty_patch_end(ty_parser *p, ty_bicubic_patch *patch, const ty_vectors *points,
                      ty_place place);

typedef struct ty_parametric_builder {
    const ty_function *functions[3];
    ty_vec3 from, to;
    ty_shape container;
} ty_parametric_builder;

ty_parametric_builder *ty_parametric_begin(ty_parser *p, const ty_function *const functions[3],
                                           ty_vec3 from, ty_vec3 to, ty_place place);
ty_shape ty_parametric_end(ty_parser *p, const ty_parametric_builder *builder);

ty_julia *ty_julia_begin(ty_parser *p, const ty_number *parameter, ty_place place);
void ty_julia_slice(ty_parser *p, ty_julia *julia, const ty_number *normal, double distance,
                    ty_place place);

#endif
