/* Real roots of polynomials. */
#ifndef TY_GEOMETRY_ROOTS_H
#define TY_GEOMETRY_ROOTS_H

#include "base/vector.h"

enum { TY_MAX_DEGREE = 8 };

/* The roots of a t^2 + 2 b t + c, without cancellation, given its discriminant b^2 - a c >= 0.
 * One is infinite if `a` is zero. */
static inline ty_range ty_quadratic_roots(double a, double b, double c, double discriminant)
{
    double q = -(b + copysign(sqrt(discriminant), b));
    double first = q / a, second = q != 0 ? c / q : first;
    return (ty_range){ty_min(first, second), ty_max(first, second)};
}

/* Finds, in rising order, where the sum of coefficients[i] t^i changes sign within a finite range,
 * and returns how many such places there are. So the count is odd only if the ends differ in sign,
 * however close two roots are. */
int ty_polynomial_roots(const double *coefficients, int degree, ty_range within, double *roots);

#endif
