#include "render/stream/occluders.h"

/* This many of the largest parts are tested by themselves. The rest share one box. */
enum { LARGE_PARTS = 16 };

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
        TY_PUSH(arena, found.boxes) = (ty_occluder_box){rest, 0};
    for (size_t i = 0; i < LARGE_PARTS && largest[i]; i++) {
        ty_box bounds = largest[i]->bounds;
        ty_simple_solid own;
        if (ty_box_contains(rest, bounds.low) && ty_box_contains(rest, bounds.high))
            continue;
        if (ty_simple_solid_of(arena, largest[i], &own))
            TY_PUSH(arena, found.simple) = own;
        else
            TY_PUSH(arena, found.boxes) = (ty_occluder_box){bounds, largest[i]->label.flags};
    }
    found.lesser = ty_box_nothing();
    for (size_t i = 1; i < found.simple.count; i++)
        found.lesser = ty_box_join(found.lesser, found.simple.items[i].part->bounds);
    return found;
}
