/* Runs rounds of walks until the radiance cache meets the tolerance. */
#ifndef TY_RENDER_MULTISCATTER_ROUNDS_H
#define TY_RENDER_MULTISCATTER_ROUNDS_H

#include "render/multiscatter/radiance_cache.h"

/* Fills the cache's environment and ratios. It adds the estimated error to the scene's statistics,
 * and warns if that misses the tolerance. */
void ty_radiance_cache_fill(ty_arena *arena, ty_radiance_cache *cache, ty_pool *pool);

#endif
