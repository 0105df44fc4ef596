/* The orbits behind the escape-time patterns, and the values that are made of them. */
#ifndef TY_FIELD_NOISE_ORBIT_H
#define TY_FIELD_NOISE_ORBIT_H

#include "field/pattern.h"

/* A power's orbit has escaped once the square of its magnitude is above this. */
#define TY_ESCAPE_SQUARE 4.0

typedef struct ty_complex {
    double re, im;
} ty_complex;

typedef struct ty_orbit {
    ty_complex last;
    double least_square; /* Of the magnitudes met. */
    int steps;           /* Before the one that escaped. */
} ty_orbit;

ty_orbit ty_orbit_of(const ty_pattern *pattern, ty_complex point);

/* It is always finite. */
double ty_orbit_value(const ty_fractal *fractal, const ty_orbit *path);

/* Whether it iterates a square, and so few times that looking for cycles would not pay. */
static inline bool ty_is_quadratic(const ty_pattern *pattern)
{
    const int few = 1000;
    return pattern->kind != TY_PATTERN_MAGNET && pattern->fractal.exponent == 2 &&
           pattern->fractal.iterations <= few;
}

#endif
