/* The glow that falls on a point of a surface: that of the domes about it, less what other surfaces
 * hide. */
#ifndef TY_RENDER_INDIRECT_SKY_IRRADIANCE_H
#define TY_RENDER_INDIRECT_SKY_IRRADIANCE_H

#include "render/indirect/irradiance_cache.h"
#include "render/march/marcher.h"
#include "render/surface/tracer.h"

typedef struct ty_sky_irradiance_record {
    ty_irradiance light;
    ty_vec3 slope;   /* Of the light's logarithm, as its sources come nearer. */
    double distance; /* A harmonic mean, of the sources and of what hides them. */
} ty_sky_irradiance_record;

/* `leaving` is the ray along the normal. It casts about `rays` more, and one for each patch at
 * least unless they are fewer than the patches. */
ty_sky_irradiance_record ty_sky_irradiance_estimate(ty_tracer *tracer, ty_media_cursor *cursor,
                                                    const ty_irradiance_cache *domes,
                                                    const ty_ray *leaving, int rays);

#endif
