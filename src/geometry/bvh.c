#include "geometry/bvh.h"

#include "geometry/tolerance.h"

static bool visit_leaf(const ty_bvh *bvh, ty_bvh_link leaf, const ty_bvh_query *query)
{
    for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++)
        if (!query->visit(query->context, bvh->items[i]))
            return false;
    return true;
}

static bool search_node(const ty_bvh *bvh, const ty_bvh_node *node, const ty_bvh_query *query)
{
    for (int i = 0; i < TY_BVH_WIDTH; i++) {
        ty_box box = ty_bvh_child_box(node, i);
        ty_bvh_link link = node->links[i];
        if (box.low.x > box.high.x || !query->meets(query->context, &box))
            continue;
        if (link.count ? !visit_leaf(bvh, link, query)
                       : !search_node(bvh, &bvh->nodes[link.first], query))
            return false;
    }
    return true;
}

bool ty_bvh_search(const ty_bvh *bvh, const ty_bvh_query *query)
{
    return visit_leaf(bvh, (ty_bvh_link){0, bvh->unbounded_count}, query) &&
           search_node(bvh, bvh->nodes, query);
}

/* Sets where the ray enters each child, and returns a bit for each that it meets. The loops are
 * shaped for the compiler to vectorise. A NaN, of a ray in a box's face, limits nothing. */
static inline unsigned enter_children(const ty_bvh_walk *walk, const ty_bvh_node *node, double end,
                                      double entries[restrict TY_BVH_WIDTH])
{
    const ty_vec3 origin = walk->origin, slope = walk->slope;
    const int x = slope.x < 0, y = slope.y < 0, z = slope.z < 0;
    const double(*sides)[3][TY_BVH_WIDTH] = node->sides;
    double room[TY_BVH_WIDTH];
    for (int i = 0; i < TY_BVH_WIDTH; i++) {
        double low = ty_max((sides[x][0][i] - origin.x) * slope.x, walk->start);
        low = ty_max((sides[y][1][i] - origin.y) * slope.y, low);
        low = ty_max((sides[z][2][i] - origin.z) * slope.z, low);
        double high = ty_min((sides[1 - x][0][i] - origin.x) * slope.x, end);
        high = ty_min((sides[1 - y][1][i] - origin.y) * slope.y, high);
        high = ty_min((sides[1 - z][2][i] - origin.z) * slope.z, high);
        entries[i] = low;
        room[i] = high - low + TY_ROUNDING * fabs(high);
    }
    return (room[0] >= 0) | (room[1] >= 0) << 1 | (room[2] >= 0) << 2 | (room[3] >= 0) << 3;
}

/* Stacks the children that are met, nearest on top, and returns the new top. */
static inline struct ty_bvh_pending *push_children(struct ty_bvh_pending *top,
                                                   const ty_bvh_node *node, unsigned met,
                                                   const double *entries)
{
    for (struct ty_bvh_pending *bottom = top; met; met &= met - 1) {
        int child = __builtin_ctz(met);
        struct ty_bvh_pending *slot = top++;
        for (; slot > bottom && slot[-1].distance < entries[child]; slot--)
            *slot = slot[-1];
        *slot = (struct ty_bvh_pending){node->links[child], entries[child]};
    }
    return top;
}

bool ty_bvh_walk_descend(ty_bvh_walk *walk, double end)
{
    struct ty_bvh_pending *top = walk->stack + walk->height;
    while (top > walk->stack) {
        if ((--top)->distance > end)
            continue;
        if (top->link.count > 0) {
            walk->leaf = top->link;
            walk->height = (size_t)(top - walk->stack);
            return true;
        }
        const ty_bvh_node *node = &walk->bvh->nodes[top->link.first];
        double entries[TY_BVH_WIDTH];
        unsigned met = enter_children(walk, node, end, entries);
        top = push_children(top, node, met, entries);
    }
    walk->height = 0;
    return false;
}
