/* The froxel integrator: media on a grid that is aligned with the camera (Wronski 2014), from which
 * each segment reads its result at its own length.
 *
 * The grid's columns stand on the nodes of the screen cache, some pixels apart, and each is marched
 * when first read, up to its own surface. The screen cache serves the segments that end on the same
 * surface as their columns. Any other, as at a silhouette, reads the columns that reach far enough.
 */
#ifndef TY_RENDER_MARCH_FROXEL_GRID_H
#define TY_RENDER_MARCH_FROXEL_GRID_H

#include "render/march/screen_cache.h"

/* One thread's part of the grid. */
typedef struct ty_froxel_grid ty_froxel_grid;

/* It lives in the persistent arena of the thread's worker. */
ty_froxel_grid *ty_froxel_grid_create(ty_march_thread *thread);

/* Marches the column of a node of the screen cache. */
ty_march_result ty_froxel_grid_march(ty_froxel_grid *grid, const ty_segment *segment);

/* Mixes the four columns about a segment. Returns false if they cannot serve it. */
bool ty_froxel_grid_read(ty_froxel_grid *grid, ty_screen_cache *cache, const ty_segment *segment,
                         ty_segment_radiance *integral);

void ty_froxel_grid_report(const ty_froxel_grid *grid, ty_stats *stats);

#endif
