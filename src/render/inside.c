#include "render/inside.h"

void ty_inside_pool_start(ty_inside_pool *pool, ty_arena *arena)
{
    *pool = (ty_inside_pool){.arena = arena, .spare = &pool->first};
}

static ty_inside *take(ty_inside_pool *pool)
{
    if (!*pool->spare)
        *pool->spare = TY_NEW(pool->arena, ty_inside);
    ty_inside *node = *pool->spare;
    pool->spare = &node->next_spare;
    return node;
}

static const ty_inside *enter(ty_inside_pool *pool, const ty_inside *list, const ty_body *body)
{
    if (body->has_gap || !body->has_surface)
        return list;
    ty_inside *node = take(pool);
    node->body = body;
    node->outer = list;
    node->solid = !body->hollow || !ty_inside_is_clear(list);
    return node;
}

/* The nodes in front of the body's are shared, so they are copied: they are turned round into
 * one list, and entered again from that. */
static const ty_inside *leave(ty_inside_pool *pool, const ty_inside *list, const ty_body *body)
{
    const ty_inside *later = NULL;
    for (; list->body != body; list = list->outer)
        later = enter(pool, later, list->body);
    for (list = list->outer; later; later = later->outer)
        list = enter(pool, list, later->body);
    return list;
}

const ty_inside *ty_inside_cross(ty_inside_pool *pool, const ty_inside *list, const ty_body *body)
{
    return ty_inside_has(list, body) ? leave(pool, list, body) : enter(pool, list, body);
}

const ty_inside *ty_inside_renew(ty_inside_pool *pool, ty_inside **spare, const ty_inside *list)
{
    for (; list; list = list->outer)
        TY_PUSH(pool->arena, pool->bodies) = list->body;
    pool->spare = spare;
    while (pool->bodies.count > 0)
        list = enter(pool, list, pool->bodies.items[--pool->bodies.count]);
    return list;
}

typedef struct search {
    ty_inside_pool *pool;
    const ty_inside *list;
} search;

static void enter_part(void *context, const ty_solid *part)
{
    search *self = context;
    self->list = enter(self->pool, self->list, ty_surface_of(part)->body);
}

const ty_inside *ty_inside_at(ty_inside_pool *pool, const ty_solid *world, ty_vec3 point)
{
    search self = {pool, NULL};
    ty_solid_containing(world, point, enter_part, &self);
    return self.list;
}

ty_tone ty_interior_fade(const ty_interior *interior, double distance)
{
    const float exponential = 1000; /* A fade_power from here on means Beer's law. */
    if (interior->fade_distance == 0)
        return ty_tone_all(1);
    float depth = (float)(distance / interior->fade_distance);
    ty_tone kept = ty_tone_of(&interior->fade_color), lost = ty_tone_all(1) - kept;
    if (interior->fade_power >= exponential)
        return (ty_tone){expf(-lost[0] * depth), expf(-lost[1] * depth), expf(-lost[2] * depth), 0};
    return kept + lost / (1 + powf(depth, interior->fade_power));
}
