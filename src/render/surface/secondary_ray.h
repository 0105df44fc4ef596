/* The rays that leave a spot: reflected, refracted, dispersed or passed straight through. */
#ifndef TY_RENDER_SURFACE_SECONDARY_RAY_H
#define TY_RENDER_SURFACE_SECONDARY_RAY_H

#include "render/surface/tracer.h"

/* Rays go onto the tracer's stack of branches. Those that go the same way become one, and the one
 * that is not turned, if any, lies lowest. */
typedef struct ty_scatter {
    ty_tracer *tracer;
    const ty_ray_state *state;
    const ty_surface_interaction *spot;
    const ty_interior_stack
        *beyond;  /* The interiors behind the surface, if it lets light through. */
    size_t first; /* The height of the stack before this spot. */
} ty_scatter;

/* The ratio of the indices of refraction that a fresnel finish sees. */
double ty_scatter_fresnel_ratio(const ty_scatter *bounce);

/* Adds the reflection in a layer, which counts for `share` in its surface. */
void ty_scatter_reflect(const ty_scatter *bounce, const ty_layer *layer, float share);

/* Adds what a coat of that weight lets through. Returns false if the ray is totally reflected,
 * which takes the place of the coat's own reflections. */
bool ty_scatter_transmit(const ty_scatter *bounce, const ty_layer *top, ty_rgba passed,
                         float weight);

#endif
