/* Samples the media and the lamps' light in one upright column of a block. */
#ifndef TY_RENDER_DIFFUSE_COLUMN_H
#define TY_RENDER_DIFFUSE_COLUMN_H

#include "render/diffuse/block.h"

/* Sets its sigma, scatter and source, and puts the lamps' drifted light in the grid's cells. */
void ty_column_sample(ty_block *block, ty_media_cursor *cursor, int x, int z);

#endif
