/* A simulation at any time, by the least work: from the last frame's state, the cache, or the
 * start. Each way gives the same bits, on any number of threads. */
#ifndef TY_FLUID_FLUID_H
#define TY_FLUID_FLUID_H

#include "base/frame_cache.h"
#include "fluid/cache.h"
#include "fluid/detail.h"

typedef struct ty_fluid_request {
    const ty_fluid_plan *plan;
    double time; /* In steps; 0 or more. */
    ty_detail detail;
    ty_frame_cache *frame_cache;
    ty_cache cache; /* Its key is filled in. */
    ty_pool *pool;
} ty_fluid_request;

const ty_grid *ty_fluid_grid(ty_arena *arena, ty_fluid_request request);

#endif
