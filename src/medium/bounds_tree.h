/* Sure bounds on a density along a ray, from a tree of cells in world space: an octree, or a binary
 * tree of layers if the density has one coordinate. It is the majorant grid of pbrt, made adaptive.
 * The interval evaluator bounds a cell when a ray first reaches it. A cell depends on its place
 * alone, so each thread grows its own trees and may forget them at any time. */
#ifndef TY_MEDIUM_BOUNDS_TREE_H
#define TY_MEDIUM_BOUNDS_TREE_H

#include "medium/medium.h"

enum { TY_BOUNDS_LEVELS = 36 };

typedef struct ty_bounds_cell {
    ty_box box;      /* In an octree, the part of it that is within the container's bounds. */
    double crossing; /* About the length of a ray through it. */
    ty_range bounds; /* Joined over the channels. */
    double spread;   /* The widest bounds of any one channel. */
} ty_bounds_cell;

typedef struct ty_bounds_grid ty_bounds_grid;

/* Whether a cell's children are worth bounding. */
typedef bool ty_bounds_refinement(const ty_bounds_grid *grid, const ty_bounds_cell *cell);

/* Where a medium's tree stands. Its coordinates count cells of the last level. */
struct ty_bounds_grid {
    const ty_medium *medium;
    const ty_sampling_context *sampling;
    ty_bounds_refinement *splits;
    bool needs_finite_bounds; /* Where a small cell has none, they are to be guessed. */
    ty_symmetry symmetry;
    ty_matrix to_cells; /* If planar, x is the coordinate; if radial, the length is. */
    ty_ray line;        /* The point at coordinate 0, and the step to 1 if there is one axis. */
    double unit;        /* The side of a cell of the last level. */
};

ty_bounds_grid ty_bounds_grid_make(const ty_medium *medium, const ty_sampling_context *sampling,
                                   ty_bounds_refinement *splits);

/* The deepest level whose cells are at least so wide. */
static inline int ty_bounds_level(const ty_bounds_grid *grid, double side)
{
    uint64_t units = (uint64_t)ty_clamp(side / grid->unit, 1, (int64_t)1 << TY_BOUNDS_LEVELS);
    return TY_BOUNDS_LEVELS - (63 - __builtin_clzll(2 * units - 1));
}

/* One thread's trees: one grid's for each medium. */
typedef struct ty_bounds_cache {
    ty_arena *arena;
    struct ty_bounds_tree **trees; /* By the media's numbers; NULL until used. */
    size_t tree_count;
    size_t bytes, budget, cells_bounded;
} ty_bounds_cache;

ty_bounds_cache ty_bounds_cache_create(ty_arena *arena, size_t medium_count, size_t budget);

/* A ray in a grid's coordinates. */
typedef struct ty_local_ray {
    ty_vec3 origin, direction, inverse_direction;
    double miss; /* If radial, the square of the least coordinate; x then counts from that point. */
} ty_local_ray;

ty_local_ray ty_bounds_grid_ray(const ty_bounds_grid *grid, const ty_ray *ray);

/* Up to the distance `until`, all channels of the density lie between `low` and `high`. An
 * estimator that asks for finite bounds may be given a guess, so its mean must not rely on them
 * unless they are equal. */
typedef struct ty_majorant_segment {
    double until;
    float low, high;
} ty_majorant_segment;

/* The segment that starts at t, in a cell of at most the level `deepest`. It ends beyond t. */
ty_majorant_segment ty_bounds_segment(ty_bounds_cache *cache, const ty_bounds_grid *grid,
                                      const ty_local_ray *ray, double t, int deepest);

static inline double ty_majorant_segment_peak(const ty_majorant_segment *segment)
{
    return ty_max(-segment->low, segment->high);
}

#endif
