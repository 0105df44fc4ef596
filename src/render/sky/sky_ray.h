/* The rays along which a sky table gathers its light. One serves all suns and azimuths. */
#ifndef TY_RENDER_SKY_SKY_RAY_H
#define TY_RENDER_SKY_SKY_RAY_H

#include "base/simd.h"
#include "render/sky/sky_table.h"

typedef struct ty_sky_problem {
    const ty_air *air;
    ty_sky_layout layout;
    ty_rgba albedo;   /* Of the ground. */
    double precision; /* Orders are added until one adds less than this part. */
    ty_simd simd;
} ty_sky_problem;

/* A point on a ray. The zenith there has turned by an angle with this cosine and sine. */
typedef struct ty_sky_step {
    double distance, radius;
    float cosine, sine;
    ty_sky_place place; /* Its level and elevation. */
    const ty_air_layer *layer;
    ty_rgba length;    /* The step's, times the mean transmittance up to it. */
    ty_rgba scattered; /* That times the layer's scattering. */
} ty_sky_step;

typedef TY_LIST(ty_sky_step) ty_sky_steps;

typedef struct ty_sky_ray {
    ty_sky_steps steps;
    ty_sky_steps long_steps; /* Half as many, for light that has been scattered often. */
    ty_sky_step ground; /* Its `length` is the transmittance, or 0 if the ray meets no ground. */
} ty_sky_ray;

/* From a radius, at a zenith cosine. */
ty_sky_ray ty_sky_ray_trace(ty_arena *arena, const ty_sky_problem *problem, double radius,
                            double mu);

static inline ty_rgba ty_shell_scattering(const ty_constituent *shell)
{
    return shell->medium->multiple * shell->density;
}

static inline ty_rgba ty_layer_scattering(const ty_air_layers *layers, const ty_air_layer *layer)
{
    ty_rgba sum = {0};
    for (size_t i = 0; i < layers->shell_count; i++)
        sum += ty_shell_scattering(&layer->shells[i]);
    return sum;
}

#endif
