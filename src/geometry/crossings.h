/* Every place where a ray meets a solid's surface or passes in or out of it. CSG is decided by
 * counting these, never by testing points, so that entries and exits always pair up. */
#ifndef TY_GEOMETRY_CROSSINGS_H
#define TY_GEOMETRY_CROSSINGS_H

#include "geometry/primitive.h"

/* Appends the crossings within `along` to the probe's hits, in order. Returns whether the ray is
 * inside before the first. */
bool ty_crossings_collect(const ty_solid *solid, ty_probe *probe, const ty_ray *ray,
                          ty_range along);

/* Whether the solid has a `bound`, which the ray neither starts in nor ever reaches. */
bool ty_misses_bound(const ty_solid *solid, ty_probe *probe, const ty_ray *ray, ty_range along);

/* Sorts the hits from `first` on by distance. */
void ty_hits_sort(ty_hits *hits, size_t first);

/* Which of two parts shows where their faces coincide. */
static inline bool ty_hit_wins_tie(const ty_hit *hit, const ty_hit *rival, bool is_earlier_part)
{
    bool opaque = hit->leaf->label.opaque;
    return opaque != rival->leaf->label.opaque ? opaque : is_earlier_part;
}

static inline ty_ray ty_leaf_ray(const ty_solid *leaf, const ty_ray *ray)
{
    return leaf->to_local ? ty_matrix_ray(leaf->to_local, ray) : *ray;
}

/* The children of an operation that may matter to a ray. */
typedef struct ty_child_walk {
    const ty_solid *parent;
    uint32_t next;
    ty_bvh_walk tree;
} ty_child_walk;

static inline void ty_child_walk_start(ty_child_walk *walk, const ty_solid *parent,
                                       const ty_ray *ray, double start)
{
    walk->parent = parent;
    walk->next = 0;
    if (parent->bvh)
        ty_bvh_walk_start(&walk->tree, parent->bvh, ray, start);
}

/* Returns NULL after the last. */
static inline const ty_solid *ty_child_walk_next(ty_child_walk *walk, double end)
{
    const ty_solid *parent = walk->parent;
    if (!parent->bvh)
        return walk->next < parent->child_count ? &parent->children[walk->next++] : NULL;
    return ty_bvh_walk_next(&walk->tree, end, &walk->next) ? &parent->children[walk->next] : NULL;
}

#endif
