/* Divides the walks of a picture's cells among its threads and shards, and counts their work. */
#ifndef TY_RENDER_MULTISCATTER_BANDS_H
#define TY_RENDER_MULTISCATTER_BANDS_H

#include "render/multiscatter/cell.h"
#include "render/multiscatter/radiance_cache.h"

typedef struct ty_bands ty_bands;

/* There is one of `cells` for each of the cache's, row by row. */
ty_bands *ty_bands_create(ty_arena *arena, ty_radiance_cache *cache, ty_cell *cells, ty_pool *pool);

/* Sets up the cells, and takes the first look that gives the cache its knots and environment. */
void ty_bands_survey(const ty_bands *bands);

/* Runs walks until each cell has as many as are wanted of it. Returns the work that this took in
 * all shards, counted in flights. */
double ty_bands_trace(const ty_bands *bands, const double *wanted);

/* Adds what this shard has done to the statistics. */
void ty_bands_report(const ty_bands *bands);

#endif
