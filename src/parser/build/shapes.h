/* The primitives that take more than a call of their constructor. */
#ifndef TY_PARSER_BUILD_SHAPES_H
#define TY_PARSER_BUILD_SHAPES_H

#include "geometry/primitives.h"
#include "parser/build/pictures.h"

typedef TY_LIST(ty_vec3) ty_vectors;

/* Fails unless a list has as many items as it announced. */
void ty_check_length(ty_parser *p, size_t count, int announced, const char *what, ty_place place);

ty_shape ty_polygon_end(ty_parser *p, int announced, const ty_vectors *points, ty_place place);

ty_height_field *ty_height_field_begin(ty_parser *p, const ty_picture_draft *picture);

ty_isosurface *ty_isosurface_begin(ty_parser *p, const ty_function *function, ty_place place);

#endif
