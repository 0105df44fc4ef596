/* The light that a spot sends back from the lamps, from media and from other surfaces. */
#ifndef TY_RENDER_LIGHTING_H
#define TY_RENDER_LIGHTING_H

#include "render/flight.h"

/* Sums over the tracer's layers and the surface's lamps. A lamp's shadow is found once, and only if
 * some layer would show its light. */
ty_tone ty_spot_lighting(ty_tracer *tracer, const ty_flight *flight, const ty_spot *spot);

/* What a white surface would send back of the lamps, on the side of a hit that the ray heads for.
 */
ty_tone ty_lamplight_at(ty_tracer *tracer, const ty_hit *hit, const ty_ray *ray);

static inline ty_tone ty_layer_albedo(const ty_layer *layer)
{
    return layer->color * layer->seen * (layer->opacity * layer->finish->diffuse);
}

/* Of the layers that the tracer holds. */
ty_tone ty_spot_albedo(const ty_tracer *tracer);

#endif
