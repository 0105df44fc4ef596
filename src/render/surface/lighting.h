/* The light that a spot sends back from the lights, from media and from other surfaces. */
#ifndef TY_RENDER_SURFACE_LIGHTING_H
#define TY_RENDER_SURFACE_LIGHTING_H

#include "render/surface/tracer.h"

/* Sums over the tracer's layers and the surface's lights. A light's shadow is found once, and only
 * if some layer would show its light. */
ty_rgba ty_interaction_lighting(ty_tracer *tracer, const ty_ray_state *state,
                                const ty_surface_interaction *spot);

/* What a white surface would send back of the lights, on the side of a hit that the ray heads for.
 */
ty_rgba ty_direct_light_at(ty_tracer *tracer, const ty_hit *hit, const ty_ray *ray);

static inline ty_rgba ty_layer_albedo(const ty_layer *layer)
{
    return layer->color * layer->seen * (layer->opacity * layer->finish->diffuse);
}

/* Of the layers that the tracer holds. */
ty_rgba ty_interaction_albedo(const ty_tracer *tracer);

/* A direction about a normal, spread by the cosine, from a point of the unit square. */
static inline ty_vec3 ty_diffuse_direction(ty_vec3 normal, double u, double v)
{
    return ty_direction_about(normal, sqrt(1 - u), v);
}

#endif
