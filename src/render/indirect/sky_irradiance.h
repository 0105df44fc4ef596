/* The sky's irradiance at a surface point: that of the nearby probes, less what surfaces
 * occlude. */
#ifndef TY_RENDER_INDIRECT_SKY_IRRADIANCE_H
#define TY_RENDER_INDIRECT_SKY_IRRADIANCE_H

#include "render/indirect/irradiance_cache.h"
#include "render/march/marcher.h"
#include "render/surface/tracer.h"

typedef struct ty_sky_irradiance_record {
    ty_irradiance light;
    ty_vec3 slope;   /* The translational gradient of the light's logarithm. */
    double distance; /* The harmonic mean distance of the sources and occluders. */
} ty_sky_irradiance_record;

/* `leaving` is the ray along the normal. About `rays` rays are cast, and at least one for each
 * direction bin unless `rays` is much less than their number. */
ty_sky_irradiance_record ty_sky_irradiance_estimate(ty_tracer *tracer,
                                                    ty_march_thread *march_thread,
                                                    const ty_irradiance_cache *probes,
                                                    const ty_ray *leaving, int rays);

#endif
