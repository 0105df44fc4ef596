/* The froxel integrator: media on a grid that is aligned with the camera, from which each segment
 * reads its veil at its own length.
 *
 * The grid's columns stand on the nodes of the lattice, some pixels apart, and are built when first
 * read. Each ends at its own surface. Where the lattice cannot tell that a segment ends on the same
 * surface as its columns, as at a silhouette, it reads those of them that reach far enough. A
 * segment that no column serves gets one of its own. */
#ifndef TY_RENDER_MARCH_FROXEL_GRID_H
#define TY_RENDER_MARCH_FROXEL_GRID_H

#include "render/march/march.h"

typedef struct ty_froxel_grid ty_froxel_grid;

/* Sets the media's resolution, before they are resolved. */
void ty_froxel_configure(ty_media *media);

/* One thread's part of the grid, in the worker's persistent arena. */
ty_froxel_grid *ty_froxel_grid_create(ty_worker *worker);

/* The lattice's source, for a cursor that has a grid. A stray's `lengths` are not set. */
ty_gathered ty_froxel_node(ty_media_cursor *cursor, const ty_segment *segment);
ty_gathered ty_froxel_stray(ty_media_cursor *cursor, const ty_segment *segment);

void ty_froxel_report(const ty_froxel_grid *grid, ty_stats *stats);

#endif
