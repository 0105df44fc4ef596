/* Where along a ray surfaces hide a light: the edges of shafts in media. */
#ifndef TY_RENDER_SHADOW_SHADOW_H
#define TY_RENDER_SHADOW_SHADOW_H

#include "base/color.h"
#include "base/pool.h"
#include "base/vector.h"

struct ty_stage;

/* A stretch of a ray, and the part of a light that surfaces let through to it. */
typedef struct ty_shaft {
    ty_range along;
    ty_rgb passed;
} ty_shaft;

typedef TY_LIST(ty_shaft) ty_shafts;

/* The surfaces that cast shadows, prepared for one stage and shared by all threads. */
typedef struct ty_shadows ty_shadows;

/* One thread's working state. */
typedef struct ty_shadow_cursor ty_shadow_cursor;

typedef struct ty_shadow_query {
    ty_ray ray;
    ty_range along;   /* Finite. The high end may lie on a surface. */
    size_t light;     /* Its index in the stage. */
    double precision; /* The length of ray by which an edge that is searched for may be off. */

    /* May be 0. The least extinction on the stretch: `precision` holds at its low end, and grows as
     * the view dims. */
    double murk;
} ty_shadow_query;

ty_shadows *ty_shadows_prepare(ty_arena *arena, const struct ty_stage *stage);

/* The cursor lives in the worker's lasting arena. */
ty_shadow_cursor *ty_shadow_cursor_create(ty_shadows *shadows, ty_worker *worker);

/* The lit stretches of a ray, valid until the cursor's next query. The light that reaches a point
 * is the sum over the shafts that hold it: those of an area light overlap, and those of any other
 * are disjoint and in order. Cones, fading and media are the caller's to apply. */
const ty_shafts *ty_shadow_shafts(ty_shadow_cursor *cursor, const ty_shadow_query *query);

/* Whether the last query met nothing that casts shadows, or just one convex, opaque thing. */
bool ty_shadow_was_simple(const ty_shadow_cursor *cursor);

#endif
