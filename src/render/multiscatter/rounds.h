/* Runs rounds of walks until the radiance cache meets the tolerance. */
#ifndef TY_RENDER_MULTISCATTER_ROUNDS_H
#define TY_RENDER_MULTISCATTER_ROUNDS_H

#include "render/multiscatter/radiance_cache.h"

/* An error of more than this many tolerances has missed. */
enum { TY_MISSED_TOLERANCES = 3 };

/* Fills the cache's environment and ratios, and returns the estimated error. */
double ty_radiance_cache_fill(ty_arena *arena, ty_radiance_cache *cache, ty_pool *pool);

#endif
