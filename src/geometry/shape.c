#include "geometry/shape.h"

#include "geometry/primitive.h"

static const double ENDLESS_EXTENT = 1e10;

/* Counts a subtree towards the limits of the node that takes it. */
static void adopt(ty_arena *arena, ty_shape *parent, const ty_shape *child)
{
    if (child->depth >= TY_SHAPE_DEPTH_LIMIT)
        ty_fail(arena->errors, TY_NOWHERE, "objects are nested more than %d deep",
                TY_SHAPE_DEPTH_LIMIT);
    if (child->depth >= parent->depth)
        parent->depth = (uint16_t)(child->depth + 1);
    parent->descendants += child->descendants + 1;
    if (parent->descendants > TY_SHAPE_NODE_LIMIT)
        ty_fail(arena->errors, TY_NOWHERE, "this object has more than %d parts",
                TY_SHAPE_NODE_LIMIT);
}

ty_shape ty_shape_combine(ty_arena *arena, ty_shape_kind kind, const ty_shape *const *children,
                          size_t count)
{
    ty_shape shape = {.kind = kind, .children = children, .child_count = count};
    for (size_t i = 0; i < count; i++)
        adopt(arena, &shape, children[i]);
    return shape;
}

ty_shape ty_shape_in_version_3_8(ty_shape shape)
{
    if (shape.kind == TY_SHAPE_PRIMITIVE && shape.primitive.type->in_version_3_8)
        shape.primitive.type = shape.primitive.type->in_version_3_8;
    return shape;
}

static const ty_shape *moved_limit(ty_arena *arena, const ty_shape *limit,
                                   const ty_transform *transform)
{
    if (!limit)
        return NULL;
    ty_shape *moved = TY_CLONE(arena, limit);
    ty_shape_transform(arena, moved, transform);
    return moved;
}

void ty_shape_transform(ty_arena *arena, ty_shape *shape, const ty_transform *transform)
{
    shape->clipped_by = moved_limit(arena, shape->clipped_by, transform);
    shape->bounded_by = moved_limit(arena, shape->bounded_by, transform);
    if (shape->transform) {
        ty_transform both = ty_transform_then(shape->transform, transform);
        transform = TY_CLONE(arena, &both);
    }
    shape->transform = transform;
}

static const ty_shape *both_limits(ty_arena *arena, const ty_shape *old, const ty_shape *added)
{
    if (!old)
        return added;
    const ty_shape *pair[] = {old, added};
    const ty_shape **children = ty_arena_copy(arena, pair, 1, sizeof pair);
    ty_shape both = ty_shape_combine(arena, TY_SHAPE_INTERSECTION, children, 2);
    return TY_CLONE(arena, &both);
}

void ty_shape_clip(ty_arena *arena, ty_shape *shape, const ty_shape *limit)
{
    shape->clipped_by = both_limits(arena, shape->clipped_by, limit);
    adopt(arena, shape, shape->clipped_by);
}

void ty_shape_bound(ty_arena *arena, ty_shape *shape, const ty_shape *limit)
{
    shape->bounded_by = both_limits(arena, shape->bounded_by, limit);
    adopt(arena, shape, shape->bounded_by);
}

static ty_box extent(const ty_shape *shape);

/* The box of what a shape leaves when it is taken away: all space, unless it is a plane. */
static ty_box complement_extent(const ty_shape *shape)
{
    ty_box box = ty_box_everything();
    if (shape->kind != TY_SHAPE_PRIMITIVE || !shape->primitive.type->chord)
        return box;
    ty_box taken = extent(shape);
    int sides = 0;
    for (int i = 0; i < 3; i++)
        sides += !isinf(taken.low.at[i]) + !isinf(taken.high.at[i]);
    for (int i = 0; i < 3 && sides == 1; i++) {
        if (isinf(taken.low.at[i]) && !isinf(taken.high.at[i]))
            box.low.at[i] = taken.high.at[i];
        if (isinf(taken.high.at[i]) && !isinf(taken.low.at[i]))
            box.high.at[i] = taken.low.at[i];
    }
    return box;
}

static ty_box inside_extent(const ty_shape *shape, bool removed)
{
    return shape->inverse != removed ? complement_extent(shape) : extent(shape);
}

static ty_box operation_extent(const ty_shape *shape)
{
    bool joins = shape->kind == TY_SHAPE_UNION || shape->kind == TY_SHAPE_MERGE;
    ty_box box = joins || shape->child_count == 0 ? ty_box_nothing() : ty_box_everything();
    for (size_t i = 0; i < shape->child_count; i++) {
        const ty_shape *child = shape->children[i];
        bool removed = shape->kind == TY_SHAPE_DIFFERENCE && i > 0;
        box = joins ? ty_box_join(box, extent(child))
                    : ty_box_overlap(box, inside_extent(child, removed));
    }
    return box;
}

/* A box is transformed as a box, but for that of a round primitive that keeps its form. */
static ty_box unlimited_extent(const ty_shape *shape)
{
    const ty_matrix *forward = shape->transform ? &shape->transform->forward : NULL;
    const ty_primitive *primitive = shape->kind == TY_SHAPE_PRIMITIVE ? &shape->primitive : NULL;
    if (primitive && forward && primitive->type->moved_bounds &&
        !primitive->type->has_loose_extent && ty_matrix_similarity(forward) > 0)
        return primitive->type->moved_bounds(primitive->data, forward);
    ty_box box = primitive ? primitive->type->bounds(primitive->data) : operation_extent(shape);
    return forward ? ty_matrix_box(forward, box) : box;
}

static ty_box extent(const ty_shape *shape)
{
    ty_box box = unlimited_extent(shape);
    if (shape->bounded_by && !shape->bounded_by->inverse)
        box = ty_box_overlap(box, extent(shape->bounded_by));
    if (shape->clipped_by && !shape->clipped_by->inverse)
        box = ty_box_overlap(box, extent(shape->clipped_by));
    return box;
}

ty_box ty_shape_extent(const ty_shape *shape)
{
    ty_box box = extent(shape);
    if (ty_box_is_empty(box))
        return (ty_box){0};
    if (ty_box_is_finite(box))
        return box;
    ty_vec3 end = ty_vec(ENDLESS_EXTENT, ENDLESS_EXTENT, ENDLESS_EXTENT);
    return (ty_box){ty_negate(end), end};
}

const char *ty_shape_name(const ty_shape *shape)
{
    switch (shape->kind) {
    case TY_SHAPE_PRIMITIVE: break;
    case TY_SHAPE_UNION: return "union";
    case TY_SHAPE_MERGE: return "merge";
    case TY_SHAPE_INTERSECTION: return "intersection";
    case TY_SHAPE_DIFFERENCE: return "difference";
    }
    return shape->primitive.type->name;
}
