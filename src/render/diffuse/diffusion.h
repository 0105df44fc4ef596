/* Solves the equation of block.h by conjugate gradients, each channel in its own lane. */
#ifndef TY_RENDER_DIFFUSE_DIFFUSION_H
#define TY_RENDER_DIFFUSE_DIFFUSION_H

#include "render/diffuse/block.h"

/* Sets `mean` from `escape` and `outside`. */
void ty_diffusion_solve(ty_block *block, ty_arena *scratch);

#endif
