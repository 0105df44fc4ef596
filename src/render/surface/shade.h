/* The colour of a surface. */
#ifndef TY_RENDER_SURFACE_SHADE_H
#define TY_RENDER_SURFACE_SHADE_H

#include "render/surface/tracer.h"

/* Returns the surface's own light, and leaves the rays that go on from it on the tracer's stack of
 * branches. A survey gets the same branches, and no light. */
ty_rgba ty_shade(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit);

#endif
