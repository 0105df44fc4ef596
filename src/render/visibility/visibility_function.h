/* The stretches of a view ray that one point of light still reaches: disjoint, and in order. */
#ifndef TY_RENDER_VISIBILITY_VISIBILITY_FUNCTION_H
#define TY_RENDER_VISIBILITY_VISIBILITY_FUNCTION_H

#include "base/arena.h"
#include "base/color.h"
#include "base/vector.h"
#include "geometry/tolerance.h"

/* A stretch of a ray, and the part of a light that surfaces let through to it. */
typedef struct ty_lit_interval {
    ty_range along;
    ty_rgb passed;
} ty_lit_interval;

typedef TY_LIST(ty_lit_interval) ty_lit_intervals;

typedef struct ty_visibility_function {
    ty_arena *arena;
    ty_lit_intervals shafts;
    double slack; /* The rounding error of a distance near the ray's origin. */
} ty_visibility_function;

/* Lights a whole stretch. */
void ty_visibility_function_reset(ty_visibility_function *lit, const ty_ray *ray, ty_range along);

static inline bool ty_visibility_function_is_negligible(const ty_visibility_function *lit,
                                                        ty_range stretch)
{
    return !(stretch.high - stretch.low > lit->slack + TY_NEGLIGIBLE * fabs(stretch.high));
}

/* The least stretch that holds all of `stretch` that is lit; low > high if none is. */
ty_range ty_visibility_function_within(const ty_visibility_function *lit, ty_range stretch);

bool ty_visibility_function_touches(const ty_visibility_function *lit, ty_range stretch);

/* Multiplies the light in a stretch. */
void ty_visibility_function_dim(ty_visibility_function *lit, ty_range stretch, ty_rgb passed);

#endif
