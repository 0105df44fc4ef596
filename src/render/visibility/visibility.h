/* Where along a ray surfaces hide a light: the edges of shafts in media. */
#ifndef TY_RENDER_VISIBILITY_VISIBILITY_H
#define TY_RENDER_VISIBILITY_VISIBILITY_H

#include "base/pool.h"
#include "render/scene/render_scene.h"
#include "render/visibility/visibility_function.h"

/* The surfaces that cast shadows, prepared for one stage and shared by all threads. */
typedef struct ty_visibility ty_visibility;

/* One thread's working state. */
typedef struct ty_visibility_thread ty_visibility_thread;

typedef struct ty_visibility_query {
    ty_ray ray;
    ty_range along;   /* Finite. The high end may lie on a surface. */
    size_t light;     /* Its index in the scene. */
    double precision; /* The length of ray by which an edge that is searched for may be off. */

    /* May be 0. The least extinction on the stretch: `precision` holds at its low end, and grows as
     * the view dims. */
    double min_sigma_t;
} ty_visibility_query;

ty_visibility *ty_visibility_prepare(ty_arena *arena, const ty_render_scene *scene);

/* The cursor lives in the worker's persistent arena. */
ty_visibility_thread *ty_visibility_thread_create(ty_visibility *shadows, ty_worker *worker);

/* The lit stretches of a ray, valid until the cursor's next query. The light that reaches a point
 * is the sum over the shafts that hold it: those of an area light overlap, and those of any other
 * are disjoint and in order. Cones, fading and media are the caller's to apply. */
const ty_lit_intervals *ty_visibility_along(ty_visibility_thread *cursor,
                                            const ty_visibility_query *query);

/* Whether the last query met nothing that casts shadows, or just one convex, opaque thing. */
bool ty_visibility_was_simple(const ty_visibility_thread *cursor);

#endif
