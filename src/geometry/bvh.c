#include "geometry/bvh.h"

static bool visit_items(const uint32_t *items, size_t count, const ty_bvh_query *query)
{
    for (size_t i = 0; i < count; i++)
        if (!query->visit(query->context, items[i]))
            return false;
    return true;
}

static bool search_node(const ty_bvh *bvh, const ty_bvh_node *node, const ty_bvh_query *query)
{
    for (int i = 0; i < TY_BVH_WIDTH; i++) {
        ty_box box = ty_bvh_child_box(bvh, node, i);
        ty_bvh_link link = node->links[i];
        if (box.low.x > box.high.x || !query->meets(query->context, &box))
            continue;
        if (link.count ? !visit_items(bvh->items + link.first, link.count, query)
                       : !search_node(bvh, &bvh->nodes[link.first], query))
            return false;
    }
    return true;
}

bool ty_bvh_search(const ty_bvh *bvh, const ty_bvh_query *query)
{
    return visit_items(bvh->items, bvh->unbounded_count, query) &&
           search_node(bvh, bvh->nodes, query);
}
