/* The visibility of one light point along a view ray, as disjoint lit intervals in order. */
#ifndef TY_RENDER_VISIBILITY_VISIBILITY_FUNCTION_H
#define TY_RENDER_VISIBILITY_VISIBILITY_FUNCTION_H

#include "base/arena.h"
#include "base/color.h"
#include "base/vector.h"
#include "geometry/tolerance.h"

/* An interval of a ray, and the transmittance of the surfaces between it and the light. */
typedef struct ty_lit_interval {
    ty_range along;
    ty_rgb transmittance;
} ty_lit_interval;

typedef TY_LIST(ty_lit_interval) ty_lit_intervals;

typedef struct ty_visibility_function {
    ty_arena *arena;
    ty_lit_intervals intervals;
    double slack; /* The rounding error of a distance near the ray's origin. */
} ty_visibility_function;

/* Makes the whole of `along` lit. */
void ty_visibility_reset(ty_visibility_function *lit, const ty_ray *ray, ty_range along);

static inline bool ty_visibility_is_negligible(const ty_visibility_function *lit, ty_range range)
{
    return !(range.high - range.low > lit->slack + TY_NEGLIGIBLE * fabs(range.high));
}

/* The smallest range that holds all the lit parts of `range`; low > high if none is lit. */
ty_range ty_visibility_lit_range(const ty_visibility_function *lit, ty_range range);

bool ty_visibility_any_lit(const ty_visibility_function *lit, ty_range range);

/* Multiplies the visibility within a range by a transmittance. */
void ty_visibility_attenuate(ty_visibility_function *lit, ty_range range, ty_rgb transmittance);

#endif
