/* Bounds on a density along rays, from a tree of cells that the interval evaluator fills in as rays
 * reach them: an octree, or a binary tree of layers if the density has one coordinate. A cell
 * depends on its place alone, so each thread grows its own tree and may forget it at any time. */
#ifndef TY_MEDIUM_BOUNDS_TREE_H
#define TY_MEDIUM_BOUNDS_TREE_H

#include "medium/medium.h"

enum { TY_BOUNDS_LEVELS = 36 };

/* Where the tree of a medium stands. Its coordinates count cells of the last level. */
typedef struct ty_bounds_grid {
    const ty_medium *medium;
    ty_symmetry symmetry;
    ty_matrix to_cells; /* If planar, x is the coordinate; if radial, the length is. */
    ty_ray line;        /* The point at coordinate 0, and the step to 1 if there is one axis. */
    double unit;        /* The side of the least cell. */
    double sigma;       /* The medium's largest coefficient. */
    ty_vec3 eye;
} ty_bounds_grid;

ty_bounds_grid ty_bounds_grid_make(const ty_medium *medium, const ty_sampling_context *sampling);

typedef struct ty_bound_node {
    float low, high;
    struct ty_bound_node *children; /* NULL until it is examined; itself if it is a leaf. */
} ty_bound_node;

/* One thread's tree, and its way to the leaf that was last asked for. */
typedef struct ty_bound_tree {
    ty_bound_node root;
    ty_bound_node *trail[TY_BOUNDS_LEVELS + 1];
    int64_t at[3];
    int level;
} ty_bound_tree;

/* All of one thread's trees. */
typedef struct ty_bounds_cache {
    ty_arena *arena;
    ty_bound_tree **trees; /* By the media' numbers; NULL until used. */
    size_t tree_count;
    size_t bytes, examined;
} ty_bounds_cache;

ty_bounds_cache ty_bounds_cache_create(ty_arena *arena, size_t medium_count);

/* A ray in a plot's coordinates. */
typedef struct ty_local_ray {
    ty_vec3 origin, direction, slowness;
    double miss; /* If radial, the square of the least coordinate; x then counts from that point. */
} ty_local_ray;

ty_local_ray ty_bounds_grid_course(const ty_bounds_grid *plot, const ty_ray *ray);

/* Up to the distance `until`, all channels of the density lie between `low` and `high`. Where the
 * evaluator finds no finite bound these are a guess, so estimators may not depend on them for their
 * mean unless they are equal. */
typedef struct ty_majorant_segment {
    double until;
    float low, high;
} ty_majorant_segment;

/* The leg that starts at t. It ends beyond t. */
ty_majorant_segment ty_bounds_cache_leg(ty_bounds_cache *forest, const ty_bounds_grid *plot,
                                        const ty_local_ray *course, double t);

static inline double ty_majorant_segment_peak(const ty_majorant_segment *leg)
{
    return ty_max(-leg->low, leg->high);
}

#endif
