/* The roots of the derivative split the range into monotonic pieces, in each of which Newton's
 * method runs within a bracket (Yuksel 2022). */
#include "geometry/roots.h"

#include <stdbool.h>

static inline double evaluate(const double *coefficients, int degree, double t, double *slope)
{
    double value = coefficients[degree];
    *slope = 0;
    for (int i = degree - 1; i >= 0; i--) {
        *slope = *slope * t + value;
        value = value * t + coefficients[i];
    }
    return value;
}

static inline double refine(const double *coefficients, int degree, ty_range bracket, bool rises,
                            double last_step)
{
    double t = (bracket.low + bracket.high) / 2, width = bracket.high - bracket.low;
    for (int i = 0; i < TY_MOST_NEWTON_STEPS; i++) {
        double slope, value = evaluate(coefficients, degree, t, &slope);
        bool short_of = (value < 0) == rises;
        bracket = (ty_range){short_of ? t : bracket.low, short_of ? bracket.high : t};
        double next = t - value / slope;
        if (fabs(next - t) <= last_step * ty_min(width, fabs(t)))
            return ty_clamp(next, bracket.low, bracket.high);
        if (!(next > bracket.low && next < bracket.high))
            next = (bracket.low + bracket.high) / 2;
        if (next == t)
            break;
        t = next;
    }
    return t;
}

static int quadratic(const double *coefficients, ty_range within, double *roots)
{
    double a = coefficients[2], b = coefficients[1] / 2, c = coefficients[0];
    if (!(b * b - a * c > 0))
        return 0;
    ty_range both = ty_quadratic_roots(a, b, c, b * b - a * c);
    int count = 0;
    if (both.low > within.low && both.low < within.high)
        roots[count++] = both.low;
    if (both.high > within.low && both.high < within.high)
        roots[count++] = both.high;
    return count;
}

static int find(const double *coefficients, int degree, ty_range within, double last_step,
                double *roots)
{
    if (degree < 1)
        return 0;
    if (degree == 2)
        return quadratic(coefficients, within, roots);
    double derivative[TY_MAX_DEGREE], ends[TY_MAX_DEGREE], slope;
    ty_polynomial_derive(coefficients, degree, derivative);
    int pieces = find(derivative, degree - 1, within, TY_LAST_STEP_OF_TURN, ends), count = 0;
    ends[pieces++] = within.high;
    double start = within.low;
    bool negative = evaluate(coefficients, degree, start, &slope) < 0;
    for (int i = 0; i < pieces; i++) {
        if ((evaluate(coefficients, degree, ends[i], &slope) < 0) != negative) {
            roots[count++] =
                refine(coefficients, degree, (ty_range){start, ends[i]}, negative, last_step);
            negative = !negative;
        }
        start = ends[i];
    }
    return count;
}

int ty_polynomial_roots(const double *coefficients, int degree, ty_range within, double *roots)
{
    return find(coefficients, degree, within, TY_LAST_STEP, roots);
}

void ty_polynomial_restrict(double *coefficients, int degree, ty_range part)
{
    double scale = 1;
    for (int i = 0; i <= degree; i++) {
        for (int j = degree - 1; j >= i; j--)
            coefficients[j] += part.low * coefficients[j + 1];
        coefficients[i] *= scale;
        scale *= part.high - part.low;
    }
}

ty_range ty_polynomial_range(const double *coefficients, int degree)
{
    double derivative[TY_MAX_DEGREE] = {0}, places[TY_MAX_DEGREE + 1];
    ty_polynomial_derive(coefficients, degree, derivative);
    int count = ty_polynomial_roots(derivative, degree - 1, (ty_range){0, 1}, places);
    places[count++] = 1;
    ty_range range = {coefficients[0], coefficients[0]};
    for (int i = 0; i < count; i++) {
        double value = ty_polynomial_at(coefficients, degree, places[i]);
        range = ty_range_join(range, (ty_range){value, value});
    }
    return range;
}
