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

static inline void start_axis(struct ty_bvh_axis *axis, size_t index, const ty_ray *ray,
                              double spare)
{
    double slope = 1 / ray->direction.at[index], origin = ray->origin.at[index];
    size_t near = slope < 0, row = TY_BVH_WIDTH * sizeof(double);
    axis->slope = ty_pair_all(slope);
    axis->origins[0] = ty_pair_all(origin + copysign(spare, slope));
    axis->origins[1] = ty_pair_all(origin - copysign(spare, slope));
    axis->sides[0] = (3 * near + index) * row;
    axis->sides[1] = (3 * (1 - near) + index) * row;
}

void ty_bvh_search_point(const ty_bvh *bvh, ty_vec3 point,
                         void (*visit)(void *context, uint32_t item), void *context)
{
    ty_bvh_link stack[TY_BVH_STACK];
    size_t height = 0;
    stack[height++] = (ty_bvh_link){0};
    if (bvh->unbounded_count > 0)
        stack[height++] = (ty_bvh_link){0, bvh->unbounded_count};
    while (height > 0) {
        ty_bvh_link link = stack[--height];
        for (uint32_t i = 0; i < link.count; i++)
            visit(context, bvh->items[link.first + i]);
        for (int child = 0; link.count == 0 && child < TY_BVH_WIDTH; child++) {
            const ty_bvh_node *node = &bvh->nodes[link.first];
            double beyond = -INFINITY;
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++)
                beyond = ty_max(beyond, ty_max(node->sides[0][axis][child] - point.at[axis],
                                               point.at[axis] - node->sides[1][axis][child]));
            stack[height] = node->links[child];
            height += beyond <= 0 && node->sides[0][0][child] < INFINITY;
        }
    }
}

void ty_bvh_walk_start(ty_bvh_walk *walk, const ty_bvh *bvh, const ty_ray *ray, double start)
{
    double spare = TY_ROUNDING * ty_magnitude(ray->origin);
    start_axis(&walk->axes[0], 0, ray, spare);
    start_axis(&walk->axes[1], 1, ray, spare);
    start_axis(&walk->axes[2], 2, ray, spare);
    walk->bvh = bvh;
    walk->start = start;
    walk->leaf = (ty_bvh_link){0, bvh->unbounded_count};
    walk->stack[0] = (struct ty_bvh_pending){{0, 0}, start};

    /* A ray that is not finite would meet even the unused children. */
    ty_vec3 both = ty_add(ray->origin, ray->direction);
    walk->height = isfinite(both.x + both.y + both.z) != 0;
}

/* Where the ray meets the near (0) or far (1) sides of two children. */
static inline ty_pair meet_sides(const struct ty_bvh_axis *axis, const double *children, int side)
{
    ty_pair place = ty_pair_load((const char *)children + axis->sides[side]);
    return (place - axis->origins[side]) * axis->slope;
}

/* Sets where the ray enters two children, and returns a bit for each that it meets. A NaN, of a
 * ray in a box's face, limits nothing. */
static inline unsigned enter_pair(const ty_bvh_walk *walk, const double *children, ty_range along,
                                  double *entries)
{
    const struct ty_bvh_axis *x = &walk->axes[0], *y = &walk->axes[1], *z = &walk->axes[2];
    ty_pair low = ty_pair_max(meet_sides(x, children, 0), ty_pair_all(along.low));
    ty_pair high = ty_pair_min(meet_sides(x, children, 1), ty_pair_all(along.high));
    low = ty_pair_max(meet_sides(z, children, 0), ty_pair_max(meet_sides(y, children, 0), low));
    high = ty_pair_min(meet_sides(z, children, 1), ty_pair_min(meet_sides(y, children, 1), high));
    memcpy(entries, &low, sizeof low);
    return ty_pair_bits(low <= high);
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
    ty_range along = {walk->start, end};
    while (top > walk->stack) {
        if ((--top)->distance > end)
            continue;
        ty_bvh_link link = top->link;
        while (link.count == 0) {
            const ty_bvh_node *node = &walk->bvh->nodes[link.first];
            const double *sides = (const double *)node;
            double entries[TY_BVH_WIDTH];
            unsigned met = enter_pair(walk, sides, along, entries) |
                           enter_pair(walk, sides + 2, along, entries + 2) << 2;
            if (met == 0)
                break;
            if (met & (met - 1)) {
                top = push_children(top, node, met, entries) - 1;
                link = top->link;
            } else {
                link = node->links[__builtin_ctz(met)];
            }
        }
        if (link.count > 0) {
            walk->leaf = link;
            walk->height = (size_t)(top - walk->stack);
            return true;
        }
    }
    walk->height = 0;
    return false;
}
