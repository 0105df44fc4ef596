/* Interval arithmetic, rounded outward. */
#ifndef TY_FIELD_BOUNDS_H
#define TY_FIELD_BOUNDS_H

#include <stdbool.h>

#include "base/vector.h"
#include "field/operation.h"

/* A number from `low` to `high`, or else NaN if `nan` allows it. The range is never empty. */
typedef struct ty_bounds {
    double low, high;
    bool nan;
} ty_bounds;

#define TY_UNBOUNDED ((ty_bounds){-INFINITY, INFINITY, true})

/* Covers the rounding of a few additions and multiplications, fused or not. */
#define TY_BOUND_ROUNDING 0x1p-50

static inline ty_bounds ty_bounds_of(double value)
{
    return isnan(value) ? (ty_bounds){0, 0, true} : (ty_bounds){value, value, false};
}

static inline ty_bounds ty_bounds_join(ty_bounds a, ty_bounds b)
{
    return (ty_bounds){ty_min(a.low, b.low), ty_max(a.high, b.high), a.nan || b.nan};
}

static inline bool ty_bounds_are_finite(ty_bounds a)
{
    return isfinite(a.low) && isfinite(a.high);
}

static inline ty_range ty_range_around(double centre, double radius)
{
    return (ty_range){centre - radius, centre + radius};
}

ty_bounds ty_op_bound(ty_op op, ty_bounds a, ty_bounds b, ty_bounds c);

/* offset + the sum of factors[i] * terms[i]. No factor is zero. */
ty_bounds ty_bounds_affine(const ty_bounds *terms, const double *factors, int count, double offset);

#endif
