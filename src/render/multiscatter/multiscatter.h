/* Solves multiple scattering, before the picture is begun. */
#ifndef TY_RENDER_MULTISCATTER_MULTISCATTER_H
#define TY_RENDER_MULTISCATTER_MULTISCATTER_H

#include "render/march/state.h"
#include "render/multiscatter/radiance_cache.h"

/* Sets the marcher's radiance sources. Returns NULL if no medium scatters more than once. */
const ty_radiance_cache *ty_multiscatter_solve(ty_arena *arena, ty_marcher *marcher, ty_pool *pool);

#endif
