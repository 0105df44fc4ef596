/* Solves the diffusion equation of solver_grid.h by preconditioned conjugate gradients, with each
 * colour channel in its own lane. */
#ifndef TY_RENDER_MULTISCATTER_DIFFUSION_H
#define TY_RENDER_MULTISCATTER_DIFFUSION_H

#include "render/multiscatter/solver_grid.h"

/* Sets `mean` from `escape` and `outside`. */
void ty_diffusion_solve(ty_solver_grid *grid, ty_arena *scratch);

#endif
