/* The colour of a surface. */
#ifndef TY_RENDER_SHADE_H
#define TY_RENDER_SHADE_H

#include "render/flight.h"

/* Returns the surface's own light, and leaves the rays that go on from it on the tracer's stack of
 * branches. A survey gets the same branches, and no light. */
ty_tone ty_shade(ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit);

#endif
