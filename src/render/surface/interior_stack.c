#include "render/surface/interior_stack.h"

void ty_interior_pool_init(ty_interior_pool *pool, ty_arena *arena)
{
    *pool = (ty_interior_pool){.arena = arena, .spare = &pool->first};
}

static ty_interior_stack *take(ty_interior_pool *pool)
{
    if (!*pool->spare)
        *pool->spare = TY_NEW(pool->arena, ty_interior_stack);
    ty_interior_stack *node = *pool->spare;
    pool->spare = &node->next_spare;
    return node;
}

static const ty_interior_stack *enter(ty_interior_pool *pool, const ty_interior_stack *list,
                                      const ty_interior_instance *instance)
{
    if (instance->has_gap || !instance->has_surface)
        return list;
    ty_interior_stack *node = take(pool);
    node->instance = instance;
    node->outer = list;
    node->solid = !instance->hollow || !ty_interior_stack_is_clear(list);
    return node;
}

/* The nodes above the one removed are shared, so they are copied: first into a reversed list, and
 * from that onto the remaining tail. */
static const ty_interior_stack *leave(ty_interior_pool *pool, const ty_interior_stack *list,
                                      const ty_interior_instance *instance)
{
    const ty_interior_stack *later = NULL;
    for (; list->instance != instance; list = list->outer)
        later = enter(pool, later, list->instance);
    for (list = list->outer; later; later = later->outer)
        list = enter(pool, list, later->instance);
    return list;
}

const ty_interior_stack *ty_interior_stack_cross(ty_interior_pool *pool,
                                                 const ty_interior_stack *list,
                                                 const ty_interior_instance *instance)
{
    return ty_interior_stack_has(list, instance) ? leave(pool, list, instance)
                                                 : enter(pool, list, instance);
}

const ty_interior_stack *ty_interior_stack_renew(ty_interior_pool *pool, ty_interior_stack **spare,
                                                 const ty_interior_stack *list)
{
    for (; list; list = list->outer)
        TY_PUSH(pool->arena, pool->interiors) = list->instance;
    pool->spare = spare;
    while (pool->interiors.count > 0)
        list = enter(pool, list, pool->interiors.items[--pool->interiors.count]);
    return list;
}

typedef struct search {
    ty_interior_pool *pool;
    const ty_interior_stack *list;
} search;

static void enter_part(void *context, const ty_solid *part)
{
    search *self = context;
    self->list = enter(self->pool, self->list, ty_surface_of(part)->instance);
}

const ty_interior_stack *ty_interior_stack_at(ty_interior_pool *pool, const ty_solid *world,
                                              ty_vec3 point)
{
    search self = {pool, NULL};
    ty_solid_containing(world, point, enter_part, &self);
    return self.list;
}

ty_rgba ty_interior_fade(const ty_interior *interior, double distance)
{
    const float exponential = 1000; /* A fade_power from here on means Beer's law. */
    if (interior->fade_distance == 0)
        return ty_rgba_all(1);
    float depth = (float)(distance / interior->fade_distance);
    ty_rgba kept = ty_rgba_of(&interior->fade_color), lost = ty_rgba_all(1) - kept;
    if (interior->fade_power >= exponential)
        return (ty_rgba){expf(-lost[0] * depth), expf(-lost[1] * depth), expf(-lost[2] * depth), 0};
    return kept + lost / (1 + powf(depth, interior->fade_power));
}
