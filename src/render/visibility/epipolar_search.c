/* The search of a BVH for the solids that an epipolar slice may meet. */
#include "render/visibility/epipolar_slice.h"

/* A visit may narrow the slice, so it is read again for each node. */
void ty_epipolar_slice_search(const ty_epipolar_slice *slice, const ty_solid *operation,
                              bool (*visit)(void *context, const ty_solid *child), void *context)
{
    const ty_bvh *bvh = operation->bvh;
    for (size_t i = 0; i < (bvh ? bvh->unbounded_count : operation->child_count); i++) {
        const ty_solid *child = &operation->children[bvh ? bvh->items[i] : i];
        if (ty_epipolar_slice_overlaps(slice, &child->bounds) && !visit(context, child))
            return;
    }
    uint32_t stack[TY_BVH_STACK];
    stack[0] = 0;
    for (size_t height = bvh != NULL; height > 0;) {
        const ty_bvh_node *node = &bvh->nodes[stack[--height]];
        ty_bvh_region region = ty_epipolar_slice_region(slice);
        TY_EACH_LANE (child, bvh->kernels->children_in(bvh, node, &region)) {
            ty_bvh_link link = node->links[child];
            if (link.count == 0)
                stack[height++] = link.first;
            for (uint32_t i = 0; i < link.count; i++)
                if (!visit(context, &operation->children[bvh->items[link.first + i]]))
                    return;
        }
    }
}
