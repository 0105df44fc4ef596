/* The kernels of bvh.h, built once for each instruction set. */
#include "geometry/bvh.h"

#include <string.h>

#include "geometry/tolerance.h"

static void aim(ty_bvh_walk *walk, const ty_ray *ray, double start)
{
    ty_vec3 from_centre = ty_sub(ray->origin, walk->bvh->centre);
    double square = ty_dot(ray->direction, ray->direction);
    walk->middle = square > 0 ? -ty_dot(from_centre, ray->direction) / square : 0;
    walk->start = (float)(start - walk->middle);
    double spare = TY_ROUNDING * ty_magnitude(ray->origin);
    float sum = 0;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < 3; i++) {
        double direction = ray->direction.at[i],
               origin = from_centre.at[i] + direction * walk->middle;
        uint32_t near = signbit(direction) != 0;
        walk->axes[i] = (struct ty_bvh_axis){
            1 / (float)direction,
            {(float)(origin + copysign(spare, direction)),
             (float)(origin - copysign(spare, direction))},
            {(3 * near + i) * sizeof(ty_float8), (3 * (1 - near) + i) * sizeof(ty_float8)}};
        sum += walk->axes[i].origins[0];
    }
    walk->links[0] = (ty_bvh_link){0};
    walk->distances[0] = walk->start;

    /* A ray that is not finite would meet even the unused children. */
    walk->height = isfinite(sum) != 0;
}

/* Where the ray meets the near (0) or far (1) sides of a node's children. */
TY_INLINE ty_float8 meet_sides(const struct ty_bvh_axis *axis, const ty_bvh_node *node, int side)
{
    ty_float8 places = *(const ty_float8 *)((const char *)node + axis->sides[side]);
    return (places - axis->origins[side]) * axis->slope;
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

/* The lane with about the least distance, of some. Floats above 0 are in the order of their bits,
 * the lowest of which make room for the lane's number. */
TY_INLINE int nearest(ty_float8 distances, ty_int32x8 lanes)
{
    ty_int32x8 keys = (((ty_int32x8)distances | ~lanes) & (INT32_MAX - (TY_LANES - 1))) |
                      (ty_int32x8){0, 1, 2, 3, 4, 5, 6, 7};
    return ty_int32x8_least(keys) & (TY_LANES - 1);
}

/* It enters the nearest child that is met. Sorting the others would cost more than it saves. A NaN,
 * of a ray in a box's face, limits nothing. */
static bool descend(ty_bvh_walk *walk, double end)
{
    const struct ty_bvh_axis x = walk->axes[0], y = walk->axes[1], z = walk->axes[2];
    const ty_bvh_node *nodes = walk->bvh->nodes;
    const float first = walk->start, last = (float)(end - walk->middle);
    const float base = fmaxf(first, -1e30f);
    for (size_t height = walk->height; height > 0;) {
        if (walk->distances[--height] > last)
            continue;
        ty_bvh_link link = walk->links[height];
        while (link.count == 0) {
            const ty_bvh_node *node = &nodes[link.first];
            ty_float8 low = ty_float8_max(meet_sides(&x, node, 0), ty_float8_all(first));
            ty_float8 high = ty_float8_min(meet_sides(&x, node, 1), ty_float8_all(last));
            low =
                ty_float8_max(meet_sides(&z, node, 0), ty_float8_max(meet_sides(&y, node, 0), low));
            high = ty_float8_min(meet_sides(&z, node, 1),
                                 ty_float8_min(meet_sides(&y, node, 1), high));
            unsigned met = ty_mask_bits(low <= high);
            if (met == 0)
                break;
            int child = __builtin_ctz(met);
            if (met & (met - 1)) {
                child = nearest(low - base, low <= high);
                height = push(walk, height, node, low, met & ~(1u << child));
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

const ty_bvh_kernels TY_KERNEL(ty_bvh_kernels) = {aim, descend, search_point};
