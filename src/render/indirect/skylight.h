/* Sky light: the light that multiply scattering media cast on surfaces, for the fast integrators.
 *
 * It is read from the radiance cache. Irradiance records hold that cache's model: its environment,
 * less what other surfaces hide of it. */
#ifndef TY_RENDER_INDIRECT_SKYLIGHT_H
#define TY_RENDER_INDIRECT_SKYLIGHT_H

#include "render/multiscatter/radiance_cache.h"

typedef struct ty_skylight ty_skylight;

/* Returns NULL if `cache` is, or if no medium lights a visible surface. */
const ty_skylight *ty_skylight_solve(ty_arena *arena, const ty_radiance_cache *cache,
                                     ty_pool *pool);

/* The table for one worker's tracer. It is absent if `skylight` is NULL. */
ty_tracer_skylight ty_skylight_for_tracer(const ty_skylight *skylight, ty_worker *worker);

#endif
