/* A bounding volume hierarchy over numbered items, four children wide, built by surface area. */
#ifndef TY_GEOMETRY_BVH_H
#define TY_GEOMETRY_BVH_H

#include "base/arena.h"
#include "base/box.h"
#include "geometry/pair.h"

enum { TY_BVH_WIDTH = 4, TY_BVH_STACK = 256 /* Enough for a walk of any tree. */ };

/* A node if `count` is 0; else `count` entries of the tree's `items`. */
typedef struct ty_bvh_link {
    uint32_t first, count;
} ty_bvh_link;

/* The boxes are padded by their rounding error. An unused child has an empty one. */
typedef struct ty_bvh_node {
    double sides[2][3][TY_BVH_WIDTH]; /* [low or high][axis][child] */
    ty_bvh_link links[TY_BVH_WIDTH];
} ty_bvh_node;

typedef struct ty_bvh {
    const ty_bvh_node *nodes; /* The root, which always exists, is first. */
    const uint32_t *items;    /* Those with infinite boxes come first, and are in no node. */
    uint32_t unbounded_count;
    ty_box bounds; /* Of the finite boxes. */

} ty_bvh;

typedef struct ty_bvh_source {
    size_t count;
    ty_box (*box)(const void *context, size_t item); /* An item with an empty box is left out. */
    const void *context;
    size_t leaf_size; /* The most items that may share a box: 1 if they are costly to test. */
} ty_bvh_source;

ty_bvh ty_bvh_build(ty_arena *arena, const ty_bvh_source *source);

static inline ty_box ty_bvh_child_box(const ty_bvh_node *node, int child)
{
    const double(*low)[TY_BVH_WIDTH] = node->sides[0], (*high)[TY_BVH_WIDTH] = node->sides[1];
    return (ty_box){ty_vec(low[0][child], low[1][child], low[2][child]),
                    ty_vec(high[0][child], high[1][child], high[2][child])};
}

/* Any query: `visit` gets the unbounded items, and those under boxes that `meets` accepts. It
 * returns false to end the search, and then so does ty_bvh_search(). */
typedef struct ty_bvh_query {
    bool (*meets)(void *context, const ty_box *box);
    bool (*visit)(void *context, uint32_t item);
    void *context;
} ty_bvh_query;

bool ty_bvh_search(const ty_bvh *bvh, const ty_bvh_query *query);

/* The same for the boxes that hold a point, but faster, and to the end. */
void ty_bvh_search_point(const ty_bvh *bvh, ty_vec3 point,
                         void (*visit)(void *context, uint32_t item), void *context);

/* The items along a ray, roughly nearest first:
 *
 *     ty_bvh_walk walk;
 *     ty_bvh_walk_start(&walk, bvh, ray, along.low);
 *     for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);)
 *
 * The far end may come nearer from one call to the next. */
typedef struct ty_bvh_walk {
    const ty_bvh *bvh;
    struct ty_bvh_axis {
        ty_pair slope, origins[2]; /* For the near and far sides, moved apart to outdo rounding. */
        size_t sides[2];           /* The offsets of those sides in a node, in bytes. */
    } axes[3];
    double start;
    ty_bvh_link leaf; /* The items still to be handed out. */
    size_t height;
    struct ty_bvh_pending {
        ty_bvh_link link;
        double distance;
    } stack[TY_BVH_STACK];
} ty_bvh_walk;

void ty_bvh_walk_start(ty_bvh_walk *walk, const ty_bvh *bvh, const ty_ray *ray, double start);

/* Moves on to the next leaf that the ray meets before `end`. */
bool ty_bvh_walk_descend(ty_bvh_walk *walk, double end);

static inline bool ty_bvh_walk_next(ty_bvh_walk *walk, double end, uint32_t *item)
{
    if (walk->leaf.count == 0 && (walk->height == 0 || !ty_bvh_walk_descend(walk, end)))
        return false;
    walk->leaf.count--;
    *item = walk->bvh->items[walk->leaf.first++];
    return true;
}

#endif
