#include "field/bounds.h"

#include "field/arithmetic.h"

/* Relative errors: of the mathematical libraries, and of the batches' own exponential. */
#define LIBRARY_ERROR 0x1p-48
#define EXP_ERROR 0x1p-26

/* An end that came out as NaN becomes infinite. Zero stays zero. */
static ty_bounds widened(double low, double high, bool nan, double error)
{
    low *= low < 0 ? 1 + error : 1 - error;
    high *= high < 0 ? 1 - error : 1 + error;
    return (ty_bounds){ty_max(low, -INFINITY), ty_min(high, INFINITY), nan};
}

static ty_bounds limited(ty_bounds a, double low, double high)
{
    return (ty_bounds){ty_clamp(a.low, low, high), ty_clamp(a.high, low, high), a.nan};
}

/* The part of `a` in a function's domain; the rest gives NaN. */
static ty_bounds in_domain(ty_bounds a, double low, double high)
{
    a.nan |= a.low < low || a.high > high;
    return limited(a, low, high);
}

static bool holds_zero(ty_bounds a)
{
    return a.low <= 0 && a.high >= 0;
}

static ty_bounds negated(ty_bounds a)
{
    return (ty_bounds){-a.high, -a.low, a.nan};
}

static ty_bounds magnitude(ty_bounds a)
{
    return (ty_bounds){ty_max(0, ty_max(a.low, -a.high)), ty_max(-a.low, a.high), a.nan};
}

static ty_bounds rising(double (*function)(double), ty_bounds a, double error)
{
    return widened(function(a.low), function(a.high), a.nan, error);
}

static ty_bounds around(const double corners[4], bool nan, double error)
{
    double low = ty_min(ty_min(corners[0], corners[1]), ty_min(corners[2], corners[3]));
    double high = ty_max(ty_max(corners[0], corners[1]), ty_max(corners[2], corners[3]));
    return widened(low, high, nan, error);
}

ty_bounds ty_bounds_affine(const ty_bounds *terms, const double *factors, int count, double offset)
{
    double low = offset, high = offset, low_size = 0, high_size = 0;
    bool nan = false;
    for (int i = 0; i < count; i++) {
        double a = factors[i] * terms[i].low, b = factors[i] * terms[i].high;
        low += ty_min(a, b);
        high += ty_max(a, b);
        low_size += fabs(ty_min(a, b));
        high_size += fabs(ty_max(a, b));
        nan |= terms[i].nan;
    }
    /* Where every term is zero the result is exact, which keeps 1 - |x| within 1. */
    low -= low_size > 0 ? TY_BOUND_ROUNDING * (low_size + fabs(offset)) : 0;
    high += high_size > 0 ? TY_BOUND_ROUNDING * (high_size + fabs(offset)) : 0;
    low = ty_max(low, -INFINITY);
    high = ty_min(high, INFINITY);
    return (ty_bounds){low, high, nan || (count > 1 && low == -INFINITY && high == INFINITY)};
}

static ty_bounds sum(ty_bounds a, ty_bounds b)
{
    return ty_bounds_affine((ty_bounds[]){a, b}, (double[]){1, 1}, 2, 0);
}

/* Zero times infinity counts as zero. */
static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static ty_bounds product(ty_bounds a, ty_bounds b)
{
    bool nan = a.nan || b.nan || (holds_zero(a) && !ty_bounds_are_finite(b)) ||
               (holds_zero(b) && !ty_bounds_are_finite(a));
    double corners[] = {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low),
                        times(a.high, b.high)};
    bool within_one = magnitude(a).high <= 1 && magnitude(b).high <= 1;
    ty_bounds result = around(corners, nan, TY_BOUND_ROUNDING);
    return within_one ? limited(result, -1, 1) : result;
}

static ty_bounds quotient(ty_bounds a, ty_bounds b)
{
    if (holds_zero(b))
        return TY_UNBOUNDED;
    return product(a, widened(1 / b.high, 1 / b.low, b.nan, TY_BOUND_ROUNDING));
}

/* The remainder of a number that is not negative. */
static ty_bounds positive_remainder(ty_bounds a, ty_bounds period)
{
    if (a.high < period.low * (1 - TY_BOUND_ROUNDING))
        return a;
    double slack = TY_BOUND_ROUNDING * a.high;
    double turns = floor((a.low - slack) / period.high);
    if (isfinite(turns) && turns == floor((a.high + slack) / period.low))
        return (ty_bounds){a.low - turns * period.high - slack, a.high - turns * period.low + slack,
                           false};
    return (ty_bounds){0, ty_min(a.high, period.high), false};
}

static ty_bounds remainder_of(ty_bounds a, ty_bounds b)
{
    ty_bounds above = positive_remainder(limited(a, 0, INFINITY), magnitude(b));
    ty_bounds below = negated(positive_remainder(limited(negated(a), 0, INFINITY), magnitude(b)));
    ty_bounds result = a.low >= 0 ? above : a.high <= 0 ? below : ty_bounds_join(above, below);
    result.nan = a.nan || b.nan || holds_zero(b) || !ty_bounds_are_finite(a);
    return result;
}

static ty_bounds positive_power(ty_bounds a, ty_bounds b)
{
    double low = fabs(a.low), high = fabs(a.high); /* Never the negative zero. */
    double corners[] = {pow(low, b.low), pow(high, b.low), 0, 0};
    corners[2] = b.low == b.high ? corners[0] : pow(low, b.high);
    corners[3] = b.low == b.high ? corners[1] : pow(high, b.high);
    ty_bounds result = around(corners, a.nan || b.nan, LIBRARY_ERROR);
    return a.high <= 1 && b.low >= 0 ? limited(result, 0, 1) : result;
}

static ty_bounds power(ty_bounds a, ty_bounds b)
{
    ty_bounds result = positive_power(limited(a, 0, INFINITY), b);
    if (a.low <= 0 && floor(b.high) >= b.low) { /* A whole exponent takes a negative base. */
        ty_bounds size = positive_power(limited(negated(a), 0, INFINITY), b);
        ty_bounds below = b.low < b.high              ? ty_bounds_join(size, negated(size))
                          : fabs(fmod(b.low, 2)) == 1 ? negated(size)
                                                      : size;
        result = a.high < 0 ? below : ty_bounds_join(result, below);
    } else if (a.low == -INFINITY) {
        result = ty_bounds_join(result, ty_bounds_of(b.low > 0 ? INFINITY : 0));
    }
    result.nan |= a.low < 0 && (b.low < b.high || b.low != floor(b.low));
    return a.nan || b.nan ? ty_bounds_join(result, ty_bounds_of(1)) : result; /* pow(NaN, 0) */
}

static ty_bounds angle(ty_bounds y, ty_bounds x)
{
    if (holds_zero(y) && x.low <= 0)
        return widened(-TY_PI, TY_PI, x.nan || y.nan, LIBRARY_ERROR);
    double corners[] = {atan2(y.low, x.low), atan2(y.low, x.high), atan2(y.high, x.low),
                        atan2(y.high, x.high)};
    return around(corners, x.nan || y.nan, LIBRARY_ERROR);
}

/* A NaN `a` passes through, and a NaN `b` leaves `a`. */
static ty_bounds least(ty_bounds a, ty_bounds b)
{
    return (ty_bounds){ty_min(a.low, b.low), b.nan ? a.high : ty_min(a.high, b.high), a.nan};
}

static ty_bounds truth(bool may_hold, bool may_fail)
{
    return (ty_bounds){!may_fail, may_hold, false};
}

static ty_bounds equality(ty_bounds a, ty_bounds b)
{
    return truth(a.low <= b.high && b.low <= a.high,
                 a.nan || b.nan || a.low < b.high || b.low < a.high);
}

static bool may_be_true(ty_bounds a)
{
    return a.nan || a.low != 0 || a.high != 0;
}

static ty_bounds selection(ty_bounds a, ty_bounds b, ty_bounds c)
{
    return a.low >= 0 ? c : a.high < 0 && !a.nan ? b : ty_bounds_join(b, c);
}

static double single(double value)
{
    return (float)value;
}

static ty_bounds fraction(ty_bounds a)
{
    if (floor(a.low) == floor(a.high) && isfinite(a.low))
        return rising(ty_fraction, a, 0);
    return (ty_bounds){0, 1, a.nan || !ty_bounds_are_finite(a)};
}

/* Whether the range may reach a point that is `phase` plus a whole number of periods. */
static bool reaches(ty_bounds a, double phase, double period)
{
    double slack = LIBRARY_ERROR * (magnitude(a).high + period);
    return floor((a.high + slack - phase) / period) * period >= a.low - slack - phase;
}

/* `crest` is a point at which the function is 1. */
static ty_bounds sinusoid(double (*function)(double), ty_bounds a, double crest)
{
    if (!(a.high - a.low < 2 * TY_PI))
        return (ty_bounds){-1, 1, a.nan || !ty_bounds_are_finite(a)};
    double first = function(a.low), last = function(a.high);
    double low = reaches(a, crest + TY_PI, 2 * TY_PI) ? -1 : ty_min(first, last);
    double high = reaches(a, crest, 2 * TY_PI) ? 1 : ty_max(first, last);
    return limited(widened(low, high, a.nan, LIBRARY_ERROR), -1, 1);
}

static ty_bounds tangent(ty_bounds a)
{
    if (!ty_bounds_are_finite(a) || reaches(a, TY_PI / 2, TY_PI))
        return TY_UNBOUNDED;
    return rising(tan, a, LIBRARY_ERROR);
}

static ty_bounds exponential(ty_bounds a)
{
    ty_bounds result = rising(exp, a, EXP_ERROR);
    result.low = a.low < -700 ? 0 : result.low; /* Batches flush the smallest results to zero. */
    result.high = a.high > 700 ? INFINITY : result.high;
    return limited(result, 0, a.high <= 0 ? 1 : INFINITY);
}

static ty_bounds square(ty_bounds a)
{
    a = magnitude(a);
    return limited(widened(a.low * a.low, a.high * a.high, a.nan, TY_BOUND_ROUNDING), 0,
                   a.high <= 1 ? 1 : INFINITY);
}

static ty_bounds root(ty_bounds a)
{
    return limited(rising(sqrt, in_domain(a, 0, INFINITY), TY_BOUND_ROUNDING), 0,
                   a.high <= 1 ? 1 : INFINITY);
}

ty_bounds ty_op_bound(ty_op op, ty_bounds a, ty_bounds b, ty_bounds c)
{
    switch (op) {
    case TY_OP_ADD: return sum(a, b);
    case TY_OP_SUBTRACT: return sum(a, negated(b));
    case TY_OP_MULTIPLY: return product(a, b);
    case TY_OP_DIVIDE: return quotient(a, b);
    case TY_OP_MOD: return remainder_of(a, b);
    case TY_OP_POW: return power(a, b);
    case TY_OP_ATAN2: return angle(a, b);
    case TY_OP_MIN: return least(b, a);
    case TY_OP_MAX: return negated(least(negated(a), negated(b)));
    case TY_OP_LESS: return truth(a.low < b.high, a.nan || b.nan || a.high >= b.low);
    case TY_OP_LESS_EQUAL: return truth(a.low <= b.high, a.nan || b.nan || a.high > b.low);
    case TY_OP_EQUAL: return equality(a, b);
    case TY_OP_NOT_EQUAL: return truth(equality(a, b).low == 0, equality(a, b).high == 1);
    case TY_OP_AND: return truth(may_be_true(a) && may_be_true(b), holds_zero(a) || holds_zero(b));
    case TY_OP_OR: return truth(may_be_true(a) || may_be_true(b), holds_zero(a) && holds_zero(b));
    case TY_OP_SELECT: return selection(a, b, c);
    case TY_OP_NEGATE: return negated(a);
    case TY_OP_ABS: return magnitude(a);
    case TY_OP_SQUARE: return square(a);
    case TY_OP_SQRT: return root(a);
    case TY_OP_FLOOR: return rising(floor, a, 0);
    case TY_OP_CEIL: return rising(ceil, a, 0);
    case TY_OP_TRUNCATE: return rising(trunc, a, 0);
    case TY_OP_FRACTION: return fraction(a);
    case TY_OP_SINGLE: return rising(single, a, 0);
    case TY_OP_EXP: return exponential(a);
    case TY_OP_LN: return rising(log, in_domain(a, 0, INFINITY), LIBRARY_ERROR);
    case TY_OP_LOG: return rising(log10, in_domain(a, 0, INFINITY), LIBRARY_ERROR);
    case TY_OP_SIN: return sinusoid(sin, a, TY_PI / 2);
    case TY_OP_COS: return sinusoid(cos, a, 0);
    case TY_OP_TAN: return tangent(a);
    case TY_OP_ASIN: return rising(asin, in_domain(a, -1, 1), LIBRARY_ERROR);
    case TY_OP_ACOS:
        a = in_domain(a, -1, 1);
        return widened(acos(a.high), acos(a.low), a.nan, LIBRARY_ERROR);
    case TY_OP_ATAN: return rising(atan, a, LIBRARY_ERROR);
    case TY_OP_SINH: return rising(sinh, a, LIBRARY_ERROR);
    case TY_OP_COSH: return rising(cosh, magnitude(a), LIBRARY_ERROR);
    case TY_OP_TANH: return limited(rising(tanh, a, LIBRARY_ERROR), -1, 1);
    case TY_OP_ASINH: return rising(asinh, a, LIBRARY_ERROR);
    case TY_OP_ACOSH: return rising(acosh, in_domain(a, 1, INFINITY), LIBRARY_ERROR);
    case TY_OP_ATANH: return rising(atanh, in_domain(a, -1, 1), LIBRARY_ERROR);
    case TY_OP_COUNT: break;
    }
    return TY_UNBOUNDED;
}
