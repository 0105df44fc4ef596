/* Finds where along a ray surfaces hide a light, which gives the edges of light shafts in media. */
#ifndef TY_RENDER_VISIBILITY_VISIBILITY_H
#define TY_RENDER_VISIBILITY_VISIBILITY_H

#include "base/pool.h"
#include "render/scene/render_scene.h"
#include "render/visibility/visibility_function.h"

/* The shadow casters of one scene, shared by all threads. */
typedef struct ty_visibility ty_visibility;

/* One thread's working state. */
typedef struct ty_visibility_thread ty_visibility_thread;

typedef struct ty_visibility_query {
    ty_ray ray;
    ty_range along;   /* Finite. The high end may lie on a surface. */
    size_t light;     /* Its index in the scene. */
    double precision; /* The error allowed, along the ray, in an edge that is found by sampling. */

    /* A lower bound on the extinction in `along`, which may be 0. `precision` holds at the near
     * end, and is relaxed as the transmittance falls. */
    double min_sigma_t;
} ty_visibility_query;

ty_visibility *ty_visibility_prepare(ty_arena *arena, ty_pool *pool, const ty_render_scene *scene);

/* The result lives in the worker's persistent arena. */
ty_visibility_thread *ty_visibility_thread_create(ty_visibility *visibility, ty_worker *worker);

/* Returns the lit intervals of a ray, valid until the thread's next query. The visibility at a
 * point is the sum over the intervals that hold it. Those of an area light overlap, and those of
 * any other are disjoint and in order. The caller applies spot cones, fading and media. */
const ty_lit_intervals *ty_visibility_along(ty_visibility_thread *thread,
                                            const ty_visibility_query *query);

/* Whether the last query met no shadow caster, or just one that is convex and opaque. */
bool ty_visibility_was_simple(const ty_visibility_thread *thread);

#endif
