/* What the parts of a random walk share. */
#ifndef TY_RENDER_WALK_WALKER_H
#define TY_RENDER_WALK_WALKER_H

#include "render/surface/tracer.h"
#include "render/walk/flight.h"
#include "render/walk/walk_scene.h"

const ty_walk_scene *ty_walk_scene_prepare(ty_arena *arena, const ty_render_scene *scene,
                                           const ty_media *media, const ty_media_light *lights,
                                           ty_pool *pool);

/* Shadow rays that fill a cache are left out, since their number depends on the threads. */
typedef struct ty_walk_counts {
    size_t walks, collisions, shadow_rays;
} ty_walk_counts;

/* One thread's working state. */
typedef struct ty_walker {
    const ty_walk_scene *shared;
    ty_flight flight, shadow_flight;
    ty_tracer *tracer; /* For the surfaces that walks meet. */
    TY_LIST(float) light_weights;

    /* The grey of the lights that reached the surface last shaded: the suns', and that of all. */
    float sunlight, all_light;

    ty_walk_counts counts;
} ty_walker;

/* `walkers` has a slot for each worker. This fills the worker's own when it is first asked for. */
ty_walker *ty_walker_of(ty_walker **walkers, const ty_walk_scene *shared, ty_worker *worker);

#endif
