/* Finds the opaque surfaces that part a block's cells, and how they are lit by lamps. */
#ifndef TY_RENDER_DIFFUSE_WALLS_H
#define TY_RENDER_DIFFUSE_WALLS_H

#include "render/diffuse/block.h"

/* Those that follow the cells of one slice across z. They live in the scout's arena. */
void ty_walls_find(ty_block *block, const ty_scout *scout, int z);

#endif
