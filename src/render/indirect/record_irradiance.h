/* The irradiance that a cache record holds, and its filtering and interpolation. */
#ifndef TY_RENDER_INDIRECT_RECORD_IRRADIANCE_H
#define TY_RENDER_INDIRECT_RECORD_IRRADIANCE_H

#include "base/pool.h"
#include "base/rgba.h"
#include "render/indirect/irradiance_cache.h"

typedef struct ty_record_irradiance {
    ty_rgba light;
    ty_rgba rotational_gradient[3]; /* How the light changes as the normal tilts along each axis. */
    float count;                    /* The number of paths that it is the mean of. */
    float variance;                 /* The variance of its grey value. */
} ty_record_irradiance;

ty_rgba ty_record_irradiance_tilted(const ty_record_irradiance *irradiance, ty_vec3 tilt);

/* Averages each record with those neighbours whose difference from it is explained by noise. This
 * removes blotches and keeps real edges. */
void ty_irradiance_cache_filter(ty_arena *arena, ty_pool *pool, ty_irradiance_cache *cache);

/* Interpolates the light for a bump-mapped normal. Returns false if no record is valid at the
 * query. */
bool ty_irradiance_cache_interpolate(const ty_irradiance_cache *cache, const ty_cache_query *query,
                                     ty_vec3 normal, ty_rgba *light);

#endif
