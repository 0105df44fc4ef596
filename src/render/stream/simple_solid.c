#include "render/stream/simple_solid.h"

#include "render/scene/surface.h"

static bool is_matt(const ty_solid *leaf)
{
    const ty_surface *surface = ty_surface_of(leaf);
    const ty_material *material = surface->outer.material;
    if (material->kind != TY_TEXTURE_PLAIN || material->below || surface->inner.material ||
        surface->faces || surface->cut || surface->lights != 0 ||
        (surface->flags & (TY_MATERIAL_BUMPED | TY_MATERIAL_READS_UV | TY_MATERIAL_REFLECTS |
                           TY_MATERIAL_TRANSMITS)) ||
        (leaf->label.flags &
         (TY_OBJECT_HOLDOUT | TY_OBJECT_DOUBLE_ILLUMINATE | TY_OBJECT_UV_MAPPING)))
        return false;
    const ty_finish *finish = material->finish;
    return finish->phong <= 0 && finish->specular <= 0 && finish->brilliance == 1 &&
           finish->diffuse_back == 0 && finish->crand <= 0 && finish->fresnel == 0 &&
           finish->iridescence.amount <= 0;
}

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
    own->leaves[place] =
        (ty_simple_leaf){leaf, bound->hole ? bound->hole : &bound->body, is_matt(leaf)};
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
