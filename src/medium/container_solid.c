#include "medium/container_solid.h"

/* The recursion is bounded, since CSG depth is limited when the shape is built. */
static const ty_shape *without_other_interiors(ty_arena *arena, const ty_shape *shape)
{
    if (shape->kind != TY_SHAPE_UNION && shape->kind != TY_SHAPE_MERGE)
        return shape;
    const ty_shape **children = TY_NEW_ARRAY(arena, const ty_shape *, shape->child_count);
    ty_shape *rest = TY_CLONE(arena, shape);
    rest->children = children;
    rest->child_count = 0;
    for (size_t i = 0; i < shape->child_count; i++)
        if (!ty_object_of(shape->children[i])->interior)
            children[rest->child_count++] = without_other_interiors(arena, shape->children[i]);
    return rest;
}

static const ty_shape *in_world(ty_arena *arena, const ty_shape *shape, const ty_transform *outer)
{
    ty_shape *placed = TY_CLONE(arena, shape);
    if (outer)
        ty_shape_transform(arena, placed, outer);
    return placed;
}

const ty_solid *ty_container_solid(ty_arena *arena, const ty_container_instance *instance)
{
    const ty_shape *shape = without_other_interiors(arena, &instance->object->shape);
    if (!instance->csg_clip)
        return ty_solid_compile_one(arena, shape, instance->outer);

    TY_LIST(const ty_shape *) parts = {0};
    TY_PUSH(arena, parts) = in_world(arena, shape, instance->outer);
    for (const ty_csg_clip *clip = instance->csg_clip; clip; clip = clip->above)
        TY_PUSH(arena, parts) = in_world(arena, clip->shape, clip->outer);
    ty_shape whole = ty_shape_combine(arena, TY_SHAPE_INTERSECTION, parts.items, parts.count);
    return ty_solid_compile_one(arena, TY_CLONE(arena, &whole), NULL);
}
