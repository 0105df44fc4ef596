/* The questions that points ask of solids. */
#include "geometry/primitive.h"

/* A search for the children of an operation that have a point on one side. */
typedef struct search {
    const ty_solid *parent;
    ty_vec3 point;
    bool side;
    void (*visit)(void *context, const ty_solid *part); /* NULL to stop at the first. */
    void *context;
} search;

static bool holds_point(void *context, const ty_box *box)
{
    return ty_box_contains(*box, ((const search *)context)->point);
}

static bool try_child(void *context, uint32_t item)
{
    const search *s = context;
    const ty_solid *child = &s->parent->children[item];
    if (ty_solid_inside(child, s->point) != s->side)
        return true;
    if (s->visit)
        s->visit(s->context, child);
    return s->visit != NULL;
}

/* Returns true if it stopped at a child. */
static bool search_children(search *s)
{
    if (s->parent->bvh)
        return !ty_bvh_search(s->parent->bvh, &(ty_bvh_query){holds_point, try_child, s});
    for (uint32_t i = 0; i < s->parent->child_count; i++)
        if (!try_child(s, i))
            return true;
    return false;
}

static bool inside_leaf(const ty_solid *leaf, ty_vec3 point)
{
    const ty_primitive *primitive = &leaf->primitive;
    return primitive->type->inside &&
           primitive->type->inside(primitive->data,
                                   leaf->to_local ? ty_matrix_point(leaf->to_local, point) : point);
}

bool ty_solid_inside(const ty_solid *solid, ty_vec3 point)
{
    if (!ty_box_contains(solid->bounds, point))
        return solid->outside;
    if (solid->clip && !ty_solid_inside(solid->clip, point))
        return false;
    if (solid->kind == TY_SOLID_LEAF)
        return inside_leaf(solid, point) != solid->inverse;
    search s = {.parent = solid, .point = point, .side = solid->kind != TY_SOLID_INTERSECTION};
    return (search_children(&s) == s.side) != solid->inverse;
}

void ty_solid_containing(const ty_solid *solid, ty_vec3 point,
                         void (*visit)(void *context, const ty_solid *part), void *context)
{
    search_children(&(search){solid, point, true, visit, context});
}
