/* Solves the equation of block.h by conjugate gradients, each channel in its own lane. */
#ifndef TY_RENDER_MULTISCATTER_DIFFUSION_H
#define TY_RENDER_MULTISCATTER_DIFFUSION_H

#include "render/multiscatter/solver_grid.h"

/* Sets `mean` from `escape` and `outside`. */
void ty_diffusion_solve(ty_solver_grid *block, ty_arena *scratch);

#endif
