/* The interiors that a ray is in, as a list whose tail it shares with the rays that it came from.
 */
#ifndef TY_RENDER_SURFACE_INTERIOR_STACK_H
#define TY_RENDER_SURFACE_INTERIOR_STACK_H

#include "render/scene/surface.h"

/* NULL is the empty list. */
typedef struct ty_interior_stack {
    const ty_interior_instance *body;      /* The last one entered. */
    const struct ty_interior_stack *outer; /* The others. */
    bool solid;                            /* One of them all is not hollow. */
    struct ty_interior_stack *next_spare;
} ty_interior_stack;

/* Hands out nodes, and allocates only when more are in use than ever before. Setting `spare` back
 * to an earlier value frees all that were taken since. */
typedef struct ty_interior_pool {
    ty_arena *arena;
    ty_interior_stack *first, **spare;
    TY_LIST(const ty_interior_instance *) bodies; /* Room for ty_interior_stack_renew(). */
} ty_interior_pool;

void ty_interior_pool_start(ty_interior_pool *pool, ty_arena *arena);

/* The interiors that hold a point. */
const ty_interior_stack *ty_interior_stack_at(ty_interior_pool *pool, const ty_solid *world,
                                              ty_vec3 point);

/* The list after crossing a surface of the body, which leaves it if it is listed, or else enters.
 */
const ty_interior_stack *ty_interior_stack_cross(ty_interior_pool *pool,
                                                 const ty_interior_stack *list,
                                                 const ty_interior_instance *body);

/* Frees all nodes taken since the pool's `spare` was this, and returns the list made anew. */
const ty_interior_stack *ty_interior_stack_renew(ty_interior_pool *pool, ty_interior_stack **spare,
                                                 const ty_interior_stack *list);

static inline bool ty_interior_stack_has(const ty_interior_stack *list,
                                         const ty_interior_instance *body)
{
    while (list && list->body != body)
        list = list->outer;
    return list;
}

/* Whether media and fog act on the ray. */
static inline bool ty_interior_stack_is_clear(const ty_interior_stack *list)
{
    return !list || !list->solid;
}

/* What is left of light after going a distance through an interior. */
ty_rgba ty_interior_fade(const ty_interior *interior, double distance);

#endif
