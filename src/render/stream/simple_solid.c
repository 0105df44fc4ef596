#include "render/stream/simple_solid.h"

static bool add_leaf(ty_arena *arena, ty_simple_solid *own, const ty_solid *leaf)
{
    unsigned flags = own->part->label.flags;
    ty_outline outline;
    if (leaf->clip || !ty_solid_outline(leaf, &outline) || outline.open || !leaf->label.opaque ||
        leaf->label.flags != flags || (flags & TY_LABEL_ABSENT))
        return false;
    const ty_convex_bound *bound = ty_convex_bound_of(arena, leaf);
    if (!bound)
        return false;
    int place = own->count++;
    for (; !bound->hole && place > own->body_count; place--)
        own->leaves[place] = own->leaves[place - 1];
    own->leaves[place] = (ty_simple_leaf){leaf, bound->hole ? bound->hole : &bound->body};
    own->body_count += !bound->hole;
    return true;
}

bool ty_simple_solid_of(ty_arena *arena, const ty_solid *part, ty_simple_solid *simple)
{
    *simple = (ty_simple_solid){.part = part};
    if (part->kind == TY_SOLID_LEAF)
        return add_leaf(arena, simple, part);
    if (part->kind != TY_SOLID_INTERSECTION || part->clip || part->bound || part->inverse ||
        part->child_count > TY_MOST_SIMPLE_LEAVES)
        return false;
    for (size_t i = 0; i < part->child_count; i++)
        if (!add_leaf(arena, simple, &part->children[i]))
            return false;
    return true;
}
