/* A bounding volume hierarchy over numbered items, eight children wide, built by surface area.
 *
 * Its boxes are floats about the middle of the items. Each is padded by a millionth of its distance
 * from there, so a search may find an item that it just misses, but loses none. */
#ifndef TY_GEOMETRY_BVH_H
#define TY_GEOMETRY_BVH_H

#include "base/arena.h"
#include "base/box.h"
#include "base/float8.h"
#include "base/lanes.h"
#include "base/simd.h"
#include "base/transform.h"

enum { TY_BVH_WIDTH = TY_LANES, TY_BVH_STACK = 512 /* Enough for a walk of any tree. */ };

enum { TY_BVH_LARGEST_LEAF = 7, TY_BVH_MOST_ITEMS = 1 << 28 };

/* A node if `count` is 0; else `count` entries of the tree's `items`. */
typedef struct ty_bvh_link {
    uint32_t first : 29, count : 3;
} ty_bvh_link;

/* An unused child has an empty box. */
typedef struct ty_bvh_node {
    _Alignas(64) ty_float8 sides[2][3]; /* [low or high][axis] */
    ty_bvh_link links[TY_BVH_WIDTH];
} ty_bvh_node;

typedef struct ty_bvh {
    const ty_bvh_node *nodes; /* The root, which always exists, is first. */
    const uint32_t *items;    /* Those with infinite boxes come first, and are in no node. */
    uint32_t unbounded_count;
    ty_box bounds;  /* Of the finite boxes. */
    ty_vec3 centre; /* The origin of the nodes' boxes. */
    const struct ty_bvh_kernels *kernels;
} ty_bvh;

typedef struct ty_bvh_source {
    size_t count;
    ty_box (*box)(const void *context, size_t item); /* An item with an empty box is left out. */
    const void *context;
    size_t leaf_size; /* The most items that may share a box: 1 if they are costly to test. */
} ty_bvh_source;

ty_bvh ty_bvh_build(ty_arena *arena, const ty_bvh_source *source);

static inline ty_box ty_bvh_child_box(const ty_bvh *bvh, const ty_bvh_node *node, int child)
{
    const ty_float8 *low = node->sides[0], *high = node->sides[1];
    return (ty_box){ty_add(bvh->centre, ty_vec(low[0][child], low[1][child], low[2][child])),
                    ty_add(bvh->centre, ty_vec(high[0][child], high[1][child], high[2][child]))};
}

/* A box round the finite items once they are transformed. It is made of the boxes two levels down,
 * so it is much tighter than the transformed `bounds`. */
ty_box ty_bvh_moved_bounds(const ty_bvh *bvh, const ty_matrix *forward);

/* Any query: `visit` gets the unbounded items, and those under boxes that `meets` accepts. It
 * returns false to end the search, which then returns false too. */
typedef struct ty_bvh_query {
    bool (*meets)(void *context, const ty_box *box);
    bool (*visit)(void *context, uint32_t item);
    void *context;
} ty_bvh_query;

/* The points whose dot product with a direction is in a range, which may be infinite. */
typedef struct ty_slab {
    ty_vec3 direction;
    ty_range covered;
} ty_slab;

/* All that is not behind a point, for one who looks in a direction. */
static inline ty_slab ty_slab_ahead_of(ty_vec3 point, ty_vec3 direction)
{
    return (ty_slab){direction, {ty_dot(direction, point), INFINITY}};
}

/* A convex region: what a box and some slabs have in common. */
typedef struct ty_bvh_region {
    const ty_box *bounds;
    const ty_slab *slabs;
    size_t slab_count;
} ty_bvh_region;

/* Skips the boxes that lie outside a side of the region, which is faster than asking `meets`.
 * Either `region` or `meets` may be NULL, but not both. */
bool ty_bvh_search_within(const ty_bvh *bvh, const ty_bvh_region *region,
                          const ty_bvh_query *query);

static inline bool ty_bvh_search(const ty_bvh *bvh, const ty_bvh_query *query)
{
    return ty_bvh_search_within(bvh, NULL, query);
}

static inline bool ty_bvh_search_region(const ty_bvh *bvh, const ty_bvh_region *region,
                                        bool (*visit)(void *context, uint32_t item), void *context)
{
    return ty_bvh_search_within(bvh, region, &(ty_bvh_query){NULL, visit, context});
}

/* A ray as a tree's boxes need it. */
typedef struct ty_bvh_ray {
    /* The ray is measured from this distance, where it is nearest to the tree's centre. So floats
     * hold it as well as they hold the boxes. */
    double middle;
    float start, end;

    /* By axis. The origins are for the near and the far sides, and are moved apart to outdo
     * rounding. The sides are given by their offsets in a node, in bytes. */
    ty_quad slopes, origins[2];
    ty_int_quad sides[2];
} ty_bvh_ray;

/* The items along a ray, roughly nearest first:
 *
 *     ty_bvh_walk walk;
 *     ty_bvh_walk_start(&walk, bvh, ray, along.low);
 *     for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);)
 *
 * The far end may come nearer from one call to the next. */
typedef struct ty_bvh_walk {
    const ty_bvh *bvh;
    const uint32_t *item, *end; /* Those of a leaf that are still to be handed out. */
    ty_bvh_ray ray;

    /* The children that are met and not yet entered. */
    size_t height;
    ty_bvh_link links[TY_BVH_STACK];
    float distances[TY_BVH_STACK];
} ty_bvh_walk;

/* Built for each instruction set. All find the same items in the same order. */
typedef struct ty_bvh_kernels {
    void (*aim)(ty_bvh_walk *walk, const ty_ray *ray, double start);
    /* Moves on to the next leaf that the ray meets before `end`. */
    bool (*descend)(ty_bvh_walk *walk, double end);
    void (*search_point)(const ty_bvh *bvh, ty_vec3 point,
                         void (*visit)(void *context, uint32_t item), void *context);
    /* A bit for each child of a node that ty_bvh_search_within() enters. */
    unsigned (*children_in)(const ty_bvh *bvh, const ty_bvh_node *node,
                            const ty_bvh_region *region);
} ty_bvh_kernels;

TY_DECLARE_KERNELS(ty_bvh_kernels, ty_bvh_kernels);

static inline void ty_bvh_walk_start(ty_bvh_walk *walk, const ty_bvh *bvh, const ty_ray *ray,
                                     double start)
{
    walk->bvh = bvh;
    walk->item = bvh->items;
    walk->end = bvh->items + bvh->unbounded_count;
    bvh->kernels->aim(walk, ray, start);
}

static inline bool ty_bvh_walk_next(ty_bvh_walk *walk, double end, uint32_t *item)
{
    if (walk->item == walk->end && (walk->height == 0 || !walk->bvh->kernels->descend(walk, end)))
        return false;
    *item = *walk->item++;
    return true;
}

/* Visits the unbounded items, and those under boxes that hold a point. */
static inline void ty_bvh_search_point(const ty_bvh *bvh, ty_vec3 point,
                                       void (*visit)(void *context, uint32_t item), void *context)
{
    bvh->kernels->search_point(bvh, point, visit, context);
}

#endif
