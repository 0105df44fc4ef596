/* The interiors that a ray is in, as a list whose tail it shares with the rays that it came from.
 */
#ifndef TY_RENDER_INSIDE_H
#define TY_RENDER_INSIDE_H

#include "render/surface.h"

/* NULL is the empty list. */
typedef struct ty_inside {
    const ty_body *body;           /* The last one entered. */
    const struct ty_inside *outer; /* The others. */
    bool solid;                    /* One of them all is not hollow. */
    struct ty_inside *next_spare;
} ty_inside;

/* Hands out nodes, and allocates only when more are in use than ever before. Setting `spare` back
 * to an earlier value frees all that were taken since. */
typedef struct ty_inside_pool {
    ty_arena *arena;
    ty_inside *first, **spare;
    TY_LIST(const ty_body *) bodies; /* Room for ty_inside_renew(). */
} ty_inside_pool;

void ty_inside_pool_start(ty_inside_pool *pool, ty_arena *arena);

/* The interiors that hold a point. */
const ty_inside *ty_inside_at(ty_inside_pool *pool, const ty_solid *world, ty_vec3 point);

/* The list after crossing a surface of the body, which leaves it if it is listed, or else enters.
 */
const ty_inside *ty_inside_cross(ty_inside_pool *pool, const ty_inside *list, const ty_body *body);

/* Frees all nodes taken since the pool's `spare` was this, and returns the list made anew. */
const ty_inside *ty_inside_renew(ty_inside_pool *pool, ty_inside **spare, const ty_inside *list);

static inline bool ty_inside_has(const ty_inside *list, const ty_body *body)
{
    while (list && list->body != body)
        list = list->outer;
    return list;
}

/* Whether media and fog act on the ray. */
static inline bool ty_inside_is_clear(const ty_inside *list)
{
    return !list || !list->solid;
}

/* What is left of light after going a distance through an interior. */
ty_tone ty_interior_fade(const ty_interior *interior, double distance);

#endif
