/* The walks of one cell of the picture, and what they add to the radiance cache. Their random
 * numbers follow from the cell and the ray's number alone. */
#ifndef TY_RENDER_MULTISCATTER_CELL_WALKS_H
#define TY_RENDER_MULTISCATTER_CELL_WALKS_H

#include "render/multiscatter/radiance_cache.h"
#include "render/multiscatter/view_samples.h"

/* A cell's first ray only has to find how noisy its walks are. */
enum { TY_FIRST_WALKS = 4, TY_WALKS_PER_RAY = 16 };

typedef struct ty_cell {
    int x, y;
    size_t rays, walks; /* So far. A ray that shows nothing counts as walks that found nothing. */
    bool shows_any;     /* Some ray has found a medium or a surface. */

    /* Sums over its walks: their deep light, and the diffuse grids' where they went deep. */
    ty_rgba deep, expected;
} ty_cell;

/* The weighted moments of the logarithm of the depth. */
typedef struct ty_depth_moments {
    double weight, sum, squares;
} ty_depth_moments;

/* A first look, which adds to the depths of each ratio group, and to the environment's sums. */
void ty_cell_survey(const ty_radiance_cache *cache, ty_view_sampler *sampler, const ty_cell *cell,
                    ty_depth_moments depths[TY_RATIO_GROUPS], ty_environment *sums);

/* Traces one more ray. The cell's row of the ratio fields belongs to the calling thread, and grows
 * in the sampler's arena. */
void ty_cell_trace(ty_radiance_cache *cache, ty_view_sampler *sampler, ty_cell *cell);

#endif
