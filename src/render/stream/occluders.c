#include "render/stream/occluders.h"

/* This many of the largest parts are tested by themselves. The rest share one box. */
enum { LARGE_PARTS = 16 };

static bool add_leaf(ty_arena *arena, ty_simple_solid *own, const ty_solid *leaf)
{
    ty_outline outline;
    if (leaf->clip || !ty_solid_outline(leaf, &outline) || outline.open || !leaf->label.opaque ||
        leaf->label.flags != own->flags || (own->flags & TY_LABEL_ABSENT))
        return false;
    const ty_convex_bound *bound = ty_convex_bound_of(arena, leaf);
    if (bound && bound->hole)
        TY_PUSH(arena, own->holes) = bound->hole;
    else if (bound)
        TY_PUSH(arena, own->bodies) = &bound->body;
    return bound != NULL;
}

/* Returns false if the part is not simple. */
static bool simplify(ty_arena *arena, const ty_solid *part, ty_simple_solid *own)
{
    *own = (ty_simple_solid){part, .flags = part->label.flags};
    if (part->kind == TY_SOLID_LEAF)
        return add_leaf(arena, own, part);
    if (part->kind != TY_SOLID_INTERSECTION || part->clip || part->inverse ||
        part->child_count > TY_MOST_HOLES)
        return false;
    for (size_t i = 0; i < part->child_count; i++)
        if (!add_leaf(arena, own, &part->children[i]))
            return false;
    return true;
}

static double size_of(const ty_solid *part)
{
    return ty_magnitude(ty_box_size(part->bounds));
}

/* Stores the largest parts, and returns the box about all the others. */
static ty_box find_largest(const ty_solid *world, const ty_solid *largest[LARGE_PARTS])
{
    ty_box rest = ty_box_nothing();
    for (size_t i = 0; i < world->child_count; i++) {
        const ty_solid *part = &world->children[i];
        for (size_t k = 0; k < LARGE_PARTS && part; k++)
            if (!largest[k] || size_of(part) > size_of(largest[k])) {
                const ty_solid *smaller = largest[k];
                largest[k] = part;
                part = smaller;
            }
        rest = part ? ty_box_join(rest, part->bounds) : rest;
    }
    return rest;
}

ty_occluders ty_occluders_of(ty_arena *arena, const ty_solid *world)
{
    ty_occluders found = {0};
    const ty_solid *largest[LARGE_PARTS] = {0};
    ty_box rest = find_largest(world, largest);
    if (!ty_box_is_empty(rest))
        TY_PUSH(arena, found.boxes) = rest;
    for (size_t i = 0; i < LARGE_PARTS && largest[i]; i++) {
        ty_box bounds = largest[i]->bounds;
        ty_simple_solid own;
        if (ty_box_contains(rest, bounds.low) && ty_box_contains(rest, bounds.high))
            continue;
        if (simplify(arena, largest[i], &own))
            TY_PUSH(arena, found.simple) = own;
        else
            TY_PUSH(arena, found.boxes) = bounds;
    }
    return found;
}
