/* The search of a BVH for the solids that an epipolar slice may meet. */
#include "render/visibility/epipolar_slice.h"

#include <float.h>

#include "base/lanes.h"

static inline ty_quad four_of(double value)
{
    float own = (float)value;
    return (ty_quad){own, own, own, own};
}

/* The low or high sides of one half of a node's children. */
static inline ty_quad sides_of(const ty_bvh_node *node, int half, bool high, int axis)
{
    return ty_quad_load((const float *)&node->sides[high][axis] + 4 * (size_t)half);
}

/* Returns a bit for each child that lies outside a box. Its low sides are kept finite, so an unused
 * child always does. */
static inline unsigned clear_of_bounds(const ty_box *bounds, ty_vec3 centre,
                                       const ty_bvh_node *node)
{
    unsigned clear = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ty_quad low = four_of(ty_max(bounds->low.at[i] - centre.at[i], -FLT_MAX)),
                high = four_of(bounds->high.at[i] - centre.at[i]);
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++)
            clear |= (ty_quad_less(high, sides_of(node, half, false, i)) |
                      ty_quad_less(sides_of(node, half, true, i), low))
                     << 4 * half;
    }
    return clear;
}

/* Returns a bit for each child that one axis separates from the slice. */
static inline unsigned clear_along(const ty_slice_axis *axis, ty_vec3 centre,
                                   const ty_bvh_node *node)
{
    double scale = 1 / ty_magnitude(axis->direction), middle = ty_dot(axis->direction, centre);
    ty_quad low = four_of((axis->covered.low - middle) * scale),
            high = four_of((axis->covered.high - middle) * scale);
    unsigned clear = 0;
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        ty_quad least = {0}, most = {0};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            double part = axis->direction.at[i] * scale;
            least += sides_of(node, half, part < 0, i) * four_of(part);
            most += sides_of(node, half, !(part < 0), i) * four_of(part);
        }
        clear |= (ty_quad_less(high, least) | ty_quad_less(most, low)) << 4 * half;
    }
    return clear;
}

/* Returns a bit for each child that overlaps the slice. */
static unsigned children_met(const ty_epipolar_slice *slice, ty_vec3 centre,
                             const ty_bvh_node *node)
{
    const unsigned all = (1u << TY_BVH_WIDTH) - 1;
    unsigned clear = clear_of_bounds(&slice->bounds, centre, node);
    for (int i = 0; i < slice->axis_count && clear != all; i++)
        clear |= clear_along(&slice->axes[i], centre, node);
    return clear ^ all;
}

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
        for (unsigned met = children_met(slice, bvh->centre, node); met; met &= met - 1) {
            ty_bvh_link link = node->links[__builtin_ctz(met)];
            if (link.count == 0)
                stack[height++] = link.first;
            for (uint32_t i = 0; i < link.count; i++)
                if (!visit(context, &operation->children[bvh->items[link.first + i]]))
                    return;
        }
    }
}
