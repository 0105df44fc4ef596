/* The glow that falls on a point of a surface: that of the domes about it, less what other surfaces
 * hide. */
#ifndef TY_RENDER_INDIRECT_SKY_IRRADIANCE_H
#define TY_RENDER_INDIRECT_SKY_IRRADIANCE_H

#include "render/indirect/irradiance_cache.h"
#include "render/surface/ray_state.h"

typedef struct ty_irradiance {
    ty_rgba along[3];    /* A vector for each channel, over pi, so that it serves normals nearby. */
    float aureoles_seen; /* The part of the lights' aureoles that surfaces let through. */
} ty_irradiance;

/* What a white surface sends back. */
static inline ty_rgba ty_irradiance_on(const ty_irradiance *light, ty_vec3 normal)
{
    ty_rgba sum = light->along[0] * (float)normal.x + light->along[1] * (float)normal.y +
                  light->along[2] * (float)normal.z;
    return (ty_rgba){fmaxf(sum[0], 0), fmaxf(sum[1], 0), fmaxf(sum[2], 0)};
}

typedef struct ty_sky_irradiance_record {
    ty_irradiance light;
    ty_vec3 slope;   /* Of the light's logarithm, as its sources come nearer. */
    double distance; /* A harmonic mean, of the sources and of what hides them. */
} ty_sky_irradiance_record;

/* `leaving` is the ray along the normal. It casts about `rays` more, and one for each patch at
 * least unless they are fewer than the patches. The tracer must have media. */
ty_sky_irradiance_record ty_sky_irradiance_estimate(ty_tracer *tracer,
                                                    const ty_irradiance_cache *domes,
                                                    const ty_ray *leaving, int rays);

#endif
