/* How a random path goes on from a surface.
 *
 * Without radiosity, surfaces are lit by media but not by each other. So a path that has left a
 * surface diffusely collects only the light of multiply scattering media, until one scatters it. */
#ifndef TY_RENDER_SAMPLING_BOUNCE_H
#define TY_RENDER_SAMPLING_BOUNCE_H

#include "render/sampling/sampling.h"
#include "render/surface/tracer.h"

typedef struct ty_bounce {
    ty_ray_state state;
    ty_rgba weight; /* A factor for the path's weight. It is black if the path ends. */
    bool is_diffuse;
} ty_bounce;

/* The state of a path's ray that starts within these interiors. */
static inline ty_ray_state ty_path_ray(ty_ray ray, const ty_interior_stack *inside)
{
    return (ty_ray_state){.ray = ray, .inside = inside, .weight = 1, .level = 1};
}

/* For the surface that the tracer has just shaded: picks a layer by its albedo, and a
 * cosine-weighted direction about its normal. */
ty_bounce ty_bounce_diffusely(const ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit,
                              const ty_sample_vector *sample);

/* Chooses between that and the tracer's secondary rays, for a path of this weight. */
ty_bounce ty_bounce_sample(const ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit,
                           ty_rgba weight, const ty_sample_vector *sample);

/* A path that collects only the media's light goes straight through clear surfaces, like a shadow
 * ray. */
ty_bounce ty_bounce_through(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit);

#endif
