/* The patterns that cover the x-z plane with tiles: tiling and pavement. Their layouts were
 * measured from POV-Ray's pictures. A point of the plane is the complex number x + iz. */
#ifndef TY_FIELD_PATTERNS_TILING_H
#define TY_FIELD_PATTERNS_TILING_H

#include <complex.h>

#include "field/pattern.h"

typedef double complex ty_point2;

static inline double ty_flat_dot(ty_point2 a, ty_point2 b)
{
    return creal(a) * creal(b) + cimag(a) * cimag(b);
}

/* Positive if `b` is to the left of `a`. */
static inline double ty_flat_cross(ty_point2 a, ty_point2 b)
{
    return creal(a) * cimag(b) - cimag(a) * creal(b);
}

static inline ty_point2 ty_flat_heading(double degrees)
{
    return cexp(I * degrees * TY_PI / 180);
}

/* Each kind of tile has an equal part of the values, and rises through it towards its edge. */
static inline double ty_tile_value(int kind, int kinds, double depth, double bevel)
{
    return (kind + ty_clamp(1 - depth / bevel, 0, 1 - 1e-7)) / kinds;
}

enum { TY_LAST_PERIODIC_TILING = 24 };

double ty_penrose_value(int number, ty_point2 point);

/* The pattern's numbers must be in range. */
double ty_pavement_value(const ty_pavement *pavement, ty_point2 point);

#endif
