/* The kernels of bvh.h, built once for each instruction set. */
#include <float.h>

#include <string.h>

#include "geometry/bvh_ray.h"

static void aim(ty_bvh_walk *walk, const ty_ray *ray, double start)
{
    walk->height = ty_bvh_ray_aim(&walk->ray, walk->bvh, ray, start);
    walk->links[0] = (ty_bvh_link){0};
    walk->distances[0] = walk->ray.start;
}

/* Stacks some of a node's children, and returns the new height. All eight places above the old one
 * are written. */
TY_INLINE size_t push(ty_bvh_walk *walk, size_t height, const ty_bvh_node *node, ty_float8 entries,
                      unsigned children)
{
    ty_int32x8 order = ty_lanes_to_front(children);
    ty_float8 links;
    memcpy(&links, node->links, sizeof links);
    links = ty_float8_permute(links, order);
    memcpy(walk->links + height, &links, sizeof links);
    *(ty_float8 *)(walk->distances + height) = ty_float8_permute(entries, order);
    return height + (size_t)__builtin_popcount(children);
}

/* It enters the nearest child that is met. Sorting the others would cost more than it saves. */
static bool descend(ty_bvh_walk *walk, double end)
{
    const ty_bvh_ray *ray = &walk->ray;
    ty_bvh_ray_end_at(&walk->ray, end);
    const ty_bvh_node *nodes = walk->bvh->nodes;
    const float base = ty_maxf(ray->start, -1e30f);
    for (size_t height = walk->height; height > 0;) {
        if (walk->distances[--height] > ray->end)
            continue;
        ty_bvh_link link = walk->links[height];
        while (link.count == 0) {
            const ty_bvh_node *node = &nodes[link.first];
            ty_float8 entries;
            ty_int32x8 children = ty_bvh_children_met(ray, node, &entries);
            unsigned met = ty_mask_bits(children);
            if (met == 0)
                break;
            int child = __builtin_ctz(met);
            if (met & (met - 1)) {
                child = ty_bvh_nearest_child(entries - base, children);
                height = push(walk, height, node, entries, met & ~(1u << child));
            }
            link = node->links[child];
        }
        if (link.count > 0) {
            walk->item = walk->bvh->items + link.first;
            walk->end = walk->item + link.count;
            walk->height = height;
            return true;
        }
    }
    walk->height = 0;
    return false;
}

static void search_point(const ty_bvh *bvh, ty_vec3 point,
                         void (*visit)(void *context, uint32_t item), void *context)
{
    for (uint32_t i = 0; i < bvh->unbounded_count; i++)
        visit(context, bvh->items[i]);
    ty_vec3 place = ty_sub(point, bvh->centre);
    uint32_t stack[TY_BVH_STACK];
    stack[0] = 0;
    for (size_t height = 1; height > 0;) {
        const ty_bvh_node *node = &bvh->nodes[stack[--height]];
        unsigned holding = 0xff;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            holding &= ty_mask_bits((node->sides[0][axis] <= (float)place.at[axis]) &
                                    (node->sides[1][axis] >= (float)place.at[axis]));
        TY_EACH_LANE (child, holding) {
            ty_bvh_link link = node->links[child];
            stack[height] = link.first;
            height += link.count == 0;
            for (uint32_t i = 0; i < link.count; i++)
                visit(context, bvh->items[link.first + i]);
        }
    }
}

/* The low or high sides of a node's children, from the first of some. */
TY_INLINE ty_floats sides_from(const ty_bvh_node *node, int first, bool high, int axis)
{
    ty_floats sides;
    memcpy(&sides, (const float *)&node->sides[high][axis] + first, sizeof sides);
    return sides;
}

/* The box's low sides are kept finite, so an unused child is always outside. */
TY_INLINE ty_ints outside_box(const ty_box *box, ty_vec3 centre, const ty_bvh_node *node, int first)
{
    ty_ints outside = {0};
    TY_UNROLLED
    for (int i = 0; i < 3; i++)
        outside |= (sides_from(node, first, false, i) > (float)(box->high.at[i] - centre.at[i])) |
                   (sides_from(node, first, true, i) <
                    (float)ty_max(box->low.at[i] - centre.at[i], -FLT_MAX));
    return outside;
}

TY_INLINE ty_ints outside_slab(const ty_slab *slab, ty_vec3 centre, const ty_bvh_node *node,
                               int first)
{
    double scale = 1 / ty_magnitude(slab->direction), middle = ty_dot(slab->direction, centre);
    ty_floats least = {0}, most = {0};
    TY_UNROLLED
    for (int i = 0; i < 3; i++) {
        bool falls = slab->direction.at[i] < 0;
        float part = (float)(slab->direction.at[i] * scale);
        least += sides_from(node, first, falls, i) * part;
        most += sides_from(node, first, !falls, i) * part;
    }
    return (least > (float)((slab->covered.high - middle) * scale)) |
           (most < (float)((slab->covered.low - middle) * scale));
}

static unsigned children_in(const ty_bvh *bvh, const ty_bvh_node *node, const ty_bvh_region *region)
{
    enum { PARTS = TY_BVH_WIDTH / TY_FLOATS };
    ty_ints outside[PARTS];
    TY_UNROLLED
    for (int part = 0; part < PARTS; part++)
        outside[part] = outside_box(region->bounds, bvh->centre, node, part * TY_FLOATS);
    for (size_t i = 0; i < region->slab_count; i++) {
        TY_UNROLLED
        for (int part = 0; part < PARTS; part++)
            outside[part] |= outside_slab(&region->slabs[i], bvh->centre, node, part * TY_FLOATS);
    }
    unsigned met = 0;
    for (int part = 0; part < PARTS; part++)
        met |= ty_ints_bits(~outside[part]) << part * TY_FLOATS;
    return met;
}

const ty_bvh_kernels TY_KERNEL(ty_bvh_kernels) = {aim, descend, search_point, children_in};
