/* The light that enters a block. A side that cuts through the tract takes it from the coarser
 * grids. At any other, a few probes look out at the sky, the ground and the media that are solved.
 */
#ifndef TY_RENDER_DIFFUSE_INLET_H
#define TY_RENDER_DIFFUSE_INLET_H

#include "render/diffuse/block.h"

void ty_inlets_create(ty_block *block, ty_arena *work);

/* After the columns are sampled. */
void ty_inlet_fill(ty_block *block, const ty_scout *scout, int face);

/* The radiance that enters a cell on a face along the three ordinates of an octant. */
void ty_inlet_read(const ty_block *block, int face, const int at[3], int octant,
                   ty_tone radiance[3]);

#endif
