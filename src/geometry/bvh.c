#include "geometry/bvh.h"

static bool visit_items(const uint32_t *items, size_t count, const ty_bvh_query *query)
{
    for (size_t i = 0; i < count; i++)
        if (!query->visit(query->context, items[i]))
            return false;
    return true;
}

static bool is_wanted(const ty_bvh *bvh, const ty_bvh_node *node, int child,
                      const ty_bvh_query *query)
{
    ty_box box = ty_bvh_child_box(bvh, node, child);
    return box.low.x <= box.high.x && query->meets(query->context, &box);
}

static bool search_node(const ty_bvh *bvh, const ty_bvh_node *node, const ty_bvh_region *region,
                        const ty_bvh_query *query)
{
    unsigned children =
        region ? bvh->kernels->children_in(bvh, node, region) : (1u << TY_BVH_WIDTH) - 1;
    TY_EACH_LANE (child, children) {
        ty_bvh_link link = node->links[child];
        if (query->meets && !is_wanted(bvh, node, (int)child, query))
            continue;
        if (link.count ? !visit_items(bvh->items + link.first, link.count, query)
                       : !search_node(bvh, &bvh->nodes[link.first], region, query))
            return false;
    }
    return true;
}

bool ty_bvh_search_within(const ty_bvh *bvh, const ty_bvh_region *region, const ty_bvh_query *query)
{
    return visit_items(bvh->items, bvh->unbounded_count, query) &&
           search_node(bvh, bvh->nodes, region, query);
}

static ty_box moved_node(const ty_bvh *bvh, const ty_bvh_node *node, const ty_matrix *forward,
                         int levels)
{
    ty_box all = ty_box_nothing();
    for (int i = 0; i < TY_BVH_WIDTH; i++) {
        ty_box box = ty_bvh_child_box(bvh, node, i);
        ty_bvh_link link = node->links[i];
        if (ty_box_is_empty(box))
            continue;
        all = ty_box_join(all, link.count == 0 && levels > 1
                                   ? moved_node(bvh, &bvh->nodes[link.first], forward, levels - 1)
                                   : ty_matrix_box(forward, box));
    }
    return all;
}

ty_box ty_bvh_moved_bounds(const ty_bvh *bvh, const ty_matrix *forward)
{
    return ty_box_overlap(moved_node(bvh, bvh->nodes, forward, 2),
                          ty_matrix_box(forward, bvh->bounds));
}
