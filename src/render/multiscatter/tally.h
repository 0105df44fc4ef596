/* Adds what a batch of walks has found to the radiance cache, beside what its models expect. */
#ifndef TY_RENDER_MULTISCATTER_TALLY_H
#define TY_RENDER_MULTISCATTER_TALLY_H

#include "render/multiscatter/cell.h"
#include "render/multiscatter/radiance_cache.h"

#define ty_tally_environment TY_KERNEL(ty_tally_environment)
#define ty_tally_ratios TY_KERNEL(ty_tally_ratios)

/* Where one walk's light goes. */
typedef struct ty_tally {
    ty_rgba weight;
    ty_cell *cell;
    ty_ratio_group *group;
    float depth; /* Of its start, from the eye. */
} ty_tally;

/* The lists have an entry for each walk. */
typedef struct ty_walk_batch {
    TY_LIST(ty_walk_start) starts;
    TY_LIST(ty_tally) tallies;
    TY_LIST(ty_walk_score) scores;
} ty_walk_batch;

/* For walks from surfaces. */
void ty_tally_environment(ty_stream *stream, const ty_walk_batch *batch, ty_environment *sums);

void ty_tally_ratios(const ty_radiance_cache *cache, ty_walker *walker, const ty_walk_batch *batch);

#endif
