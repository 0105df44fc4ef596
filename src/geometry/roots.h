/* Real roots of polynomials. */
#ifndef TY_GEOMETRY_ROOTS_H
#define TY_GEOMETRY_ROOTS_H

#include "base/vector.h"

enum { TY_MAX_DEGREE = 35, TY_MOST_NEWTON_STEPS = 200 };

/* Newton's method doubles the digits, so a step this small beside the root and its bracket is the
 * last. A turning point needs fewer, since the value there is flat. */
#define TY_LAST_STEP 0x1p-28
#define TY_LAST_STEP_OF_TURN 0x1p-14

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

static inline double ty_polynomial_at(const double *coefficients, int degree, double t)
{
    double value = coefficients[degree];
    for (int i = degree - 1; i >= 0; i--)
        value = value * t + coefficients[i];
    return value;
}

static inline void ty_polynomial_derive(const double *coefficients, int degree, double *derivative)
{
    for (int i = 1; i <= degree; i++)
        derivative[i - 1] = i * coefficients[i];
}

/* Adds factor * a * b to `sum`. */
static inline void ty_polynomial_add_product(double *restrict sum, double factor, const double *a,
                                             int a_degree, const double *b, int b_degree)
{
    for (int i = 0; i <= a_degree; i++)
        for (int j = 0; j <= b_degree; j++)
            sum[i + j] += factor * a[i] * b[j];
}

/* Rewrites a polynomial so that 0 to 1 runs over what was `part`. */
void ty_polynomial_restrict(double *coefficients, int degree, ty_range part);

/* The least and the most that a polynomial is from 0 to 1. */
ty_range ty_polynomial_range(const double *coefficients, int degree);

#endif
