/* The indirect light that a station holds, and how stations share it. */
#ifndef TY_RENDER_INDIRECT_RECORD_IRRADIANCE_H
#define TY_RENDER_INDIRECT_RECORD_IRRADIANCE_H

#include "base/pool.h"
#include "base/rgba.h"
#include "render/indirect/irradiance_cache.h"

typedef struct ty_record_irradiance {
    ty_rgba light;
    ty_rgba turning[3]; /* How the light changes as the normal tilts along each axis. */
    float count;        /* Of the paths that it is the mean of. */
    float variance;     /* Of its grey. */
} ty_record_irradiance;

ty_rgba ty_record_irradiance_tilted(const ty_record_irradiance *radiance, ty_vec3 tilt);

/* Averages each station's glow with those of its neighbours, as far as noise explains their
 * differences. So blotches go, and a real edge stays. */
void ty_irradiance_cache_filter(ty_arena *arena, ty_pool *pool, ty_irradiance_cache *stations);

/* The light for a bumped normal. Returns false if no station reaches the asker. */
bool ty_irradiance_cache_interpolate(const ty_irradiance_cache *stations,
                                     const ty_cache_query *asker, ty_vec3 normal, ty_rgba *light);

#endif
