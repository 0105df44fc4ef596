/* The radiance cache's model of the light on a surface: its environment and its glows, less what
 * other surfaces hide. */
#ifndef TY_RENDER_MULTISCATTER_SURFACE_MODEL_H
#define TY_RENDER_MULTISCATTER_SURFACE_MODEL_H

#include "render/multiscatter/environment.h"
#include "render/multiscatter/glow_light.h"

/* Eight of an environment's rays, with the irradiance over pi that each would give if it met the
 * surface squarely. */
typedef struct ty_environment_packet {
    ty_vec8 direction;
    ty_vec8 open, blocked; /* The second is for each unit of opacity. */
} ty_environment_packet;

typedef struct ty_surface_estimate {
    ty_irradiance light;
    double distance; /* The harmonic mean, weighted by the light that is hidden. */
    double rays;     /* The number of equal rays that would be as noisy. */
} ty_surface_estimate;

/* It takes every `stride`th packet, from `first` on, and as great a part of the rays to glows. */
typedef struct ty_surface_query {
    ty_ray leaving;
    const ty_environment_packet *packets;
    size_t count, first, stride;
} ty_surface_query;

/* Built for each instruction set. */
typedef struct ty_surface_model_kernels {
    ty_surface_estimate (*estimate)(ty_stream *stream, const ty_surface_query *query);
} ty_surface_model_kernels;

TY_DECLARE_KERNELS(ty_surface_model_kernels, ty_surface_model_kernels);

#endif
