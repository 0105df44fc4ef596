/* The media along a ray, eight places at a time, for light that the three passes do not know. */
#ifndef TY_RENDER_INDIRECT_MURK_H
#define TY_RENDER_INDIRECT_MURK_H

#include "base/rgba.h"
#include "render/march/state.h"

/* Where a ray is in a container. */
typedef struct ty_stay {
    const ty_container *container;
    ty_range range;
} ty_stay;

typedef struct ty_murk {
    ty_ray ray;
    TY_LIST(ty_stay) stays;
} ty_murk;

/* It lives in the cursor's scratch arena. Containers with one of the `hidden` flags are left out.
 */
ty_murk ty_murk_find(ty_media_cursor *cursor, const ty_ray *ray, ty_range along, unsigned hidden);

/* What passes over a stretch. Ordinary media count only if `dimmed`. */
ty_rgba ty_murk_passes(const ty_murk *murk, ty_range stretch, bool dimmed);

typedef struct ty_murk_sample {
    ty_float8 extinction[3];
    ty_float8 scattered[3]; /* Of light of colour 1, for each unit of length. */
} ty_murk_sample;

/* The light has the cosine `mu` to the ray's direction back, for the part `focus` of it; the rest
 * comes from all round. */
ty_murk_sample ty_murk_at(const ty_murk *murk, const double places[TY_LANES], ty_float8 mu,
                          ty_float8 focus);

#endif
