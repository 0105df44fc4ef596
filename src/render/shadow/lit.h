/* The stretches of a view ray that one point of light still reaches: disjoint, and in order. */
#ifndef TY_RENDER_SHADOW_LIT_H
#define TY_RENDER_SHADOW_LIT_H

#include "geometry/tolerance.h"
#include "render/shadow/shadow.h"

typedef struct ty_lit {
    ty_arena *arena;
    ty_shafts shafts;
    double slack; /* The rounding error of a distance near the ray's origin. */
} ty_lit;

/* Lights a whole stretch. */
void ty_lit_reset(ty_lit *lit, const ty_ray *ray, ty_range along);

static inline bool ty_lit_is_negligible(const ty_lit *lit, ty_range stretch)
{
    return !(stretch.high - stretch.low > lit->slack + TY_NEGLIGIBLE * fabs(stretch.high));
}

/* The least stretch that holds all of `stretch` that is lit; low > high if none is. */
ty_range ty_lit_within(const ty_lit *lit, ty_range stretch);

bool ty_lit_touches(const ty_lit *lit, ty_range stretch);

/* Multiplies the light in a stretch. */
void ty_lit_dim(ty_lit *lit, ty_range stretch, ty_rgb passed);

#endif
