/* The interiors that a ray is in, as a persistent list that shares its tail with the parent
 * ray's. */
#ifndef TY_RENDER_SURFACE_INTERIOR_STACK_H
#define TY_RENDER_SURFACE_INTERIOR_STACK_H

#include "render/scene/surface.h"

/* NULL is the empty list. */
typedef struct ty_interior_stack {
    const ty_interior_instance *instance;  /* The last one entered. */
    const struct ty_interior_stack *outer; /* The others. */
    bool solid;                            /* This interior or an outer one is not hollow. */
    struct ty_interior_stack *next_spare;
} ty_interior_stack;

/* A stack allocator for nodes. Resetting `spare` to an earlier value frees all nodes taken
 * since. */
typedef struct ty_interior_pool {
    ty_arena *arena;
    ty_interior_stack *first, **spare;
    TY_LIST(const ty_interior_instance *) interiors; /* Room for ty_interior_stack_renew(). */
} ty_interior_pool;

void ty_interior_pool_init(ty_interior_pool *pool, ty_arena *arena);

/* The interiors that hold a point. */
const ty_interior_stack *ty_interior_stack_at(ty_interior_pool *pool, const ty_solid *world,
                                              ty_vec3 point);

/* Returns the list after crossing a surface. The ray leaves the interior if it is listed, and
 * otherwise enters it. */
const ty_interior_stack *ty_interior_stack_cross(ty_interior_pool *pool,
                                                 const ty_interior_stack *list,
                                                 const ty_interior_instance *instance);

/* Resets the pool to `spare`, and returns a fresh copy of the list, which may have used the freed
 * nodes. */
const ty_interior_stack *ty_interior_stack_renew(ty_interior_pool *pool, ty_interior_stack **spare,
                                                 const ty_interior_stack *list);

static inline bool ty_interior_stack_has(const ty_interior_stack *list,
                                         const ty_interior_instance *instance)
{
    while (list && list->instance != instance)
        list = list->outer;
    return list;
}

/* Whether media and fog act on the ray. */
static inline bool ty_interior_stack_is_clear(const ty_interior_stack *list)
{
    return !list || !list->solid;
}

/* The transmittance over a distance, from the interior's fade_distance, fade_power and
 * fade_color. */
ty_rgba ty_interior_fade(const ty_interior *interior, double distance);

#endif
