/* The splines of lathes, prisms and sweeps, one piece at a time. */
#ifndef TY_GEOMETRY_SHAPES_CURVE_H
#define TY_GEOMETRY_SHAPES_CURVE_H

#include "geometry/primitives.h"

/* How many points shape one piece. */
int ty_curve_span(ty_curve_kind kind);

static inline int ty_curve_degree(ty_curve_kind kind)
{
    return ty_curve_span(kind) - 1;
}

/* One coordinate of a piece as a cubic from 0 to 1. Its values lie `stride` bytes apart. */
void ty_curve_piece(ty_curve_kind kind, const double *first, size_t stride, double cubic[4]);

/* Fails, naming the shape, unless there are points enough. */
void ty_curve_check(ty_error_context *errors, const char *shape, ty_curve_kind kind, size_t count);

#endif
