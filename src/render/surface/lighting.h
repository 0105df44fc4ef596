/* The light that a surface reflects from lights, media and other surfaces. */
#ifndef TY_RENDER_SURFACE_LIGHTING_H
#define TY_RENDER_SURFACE_LIGHTING_H

#include "render/surface/tracer.h"

/* Sums over the tracer's layers and the surface's lights. Each light's shadow is traced once, and
 * only if some layer would reflect the light. */
ty_rgba ty_interaction_lighting(ty_tracer *tracer, const ty_ray_state *state,
                                const ty_surface_interaction *interaction);

/* The direct light that a white Lambertian surface would reflect, on the far side of a hit. */
ty_rgba ty_direct_light_at(ty_tracer *tracer, const ty_hit *hit, const ty_ray *ray);

static inline ty_rgba ty_layer_albedo(const ty_layer *layer)
{
    return layer->color * layer->weight * (layer->opacity * layer->finish->diffuse);
}

/* The total diffuse albedo of the tracer's layers. */
ty_rgba ty_interaction_albedo(const ty_tracer *tracer);

/* Maps a point of the unit square to a cosine-weighted direction about a normal. */
static inline ty_vec3 ty_diffuse_direction(ty_vec3 normal, double u, double v)
{
    return ty_direction_about(normal, sqrt(1 - u), v);
}

#endif
