/* The rays that leave a spot: reflected, refracted, dispersed or passed straight through. */
#ifndef TY_RENDER_BOUNCE_H
#define TY_RENDER_BOUNCE_H

#include "render/flight.h"

/* Rays go onto the tracer's stack of branches. Those that go the same way become one, and the one
 * that is not turned, if any, lies lowest. */
typedef struct ty_bounce {
    ty_tracer *tracer;
    const ty_flight *flight;
    const ty_spot *spot;
    const ty_inside *beyond; /* The interiors behind the surface, if it lets light through. */
    size_t first;            /* The height of the stack before this spot. */
} ty_bounce;

/* The ratio of the indices of refraction that a fresnel finish sees. */
double ty_bounce_fresnel_ratio(const ty_bounce *bounce);

/* Adds the reflection in a layer, which counts for `share` in its surface. */
void ty_bounce_reflect(const ty_bounce *bounce, const ty_layer *layer, float share);

/* Adds what a coat of that weight lets through. Returns false if the ray is totally reflected,
 * which takes the place of the coat's own reflections. */
bool ty_bounce_transmit(const ty_bounce *bounce, const ty_layer *top, ty_tone passed, float weight);

#endif
