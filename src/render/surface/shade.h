/* Shades the surface at a hit. */
#ifndef TY_RENDER_SURFACE_SHADE_H
#define TY_RENDER_SURFACE_SHADE_H

#include "render/surface/tracer.h"

/* Returns the surface's radiance without reflection and transmission, and pushes the secondary rays
 * for those onto the tracer's stack. It returns black in the modes that compute no light. */
ty_rgba ty_shade_end(ty_tracer *tracer, const ty_ray_state *state, const ty_segment_end *end);

static inline ty_rgba ty_shade(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit)
{
    return ty_shade_end(tracer, state, &(ty_segment_end){.hit = hit});
}

#endif
