/* Discrete-ordinates sweeps: carries radiance through a solver grid with upwind differences. */
#ifndef TY_RENDER_MULTISCATTER_SWEEP_H
#define TY_RENDER_MULTISCATTER_SWEEP_H

#include "render/multiscatter/solver_grid.h"

/* Sets `escape`. By reciprocity, it is the unscattered radiance from a uniform white
 * environment. */
void ty_sweep_escape(ty_solver_grid *grid, ty_arena *scratch);

/* Sets `outside` and starts `moments`, from the boundary conditions and the blocked faces. */
void ty_sweep_outside(ty_solver_grid *grid, ty_arena *scratch);

/* One source iteration: replaces `mean` by `outside` plus the light of `source` and of the old
 * mean's scattering. */
void ty_sweep_iterate(ty_solver_grid *grid, ty_arena *scratch);

/* Adds the light of `source` and of the mean's scattering to `moments`. */
void ty_sweep_final(ty_solver_grid *grid, ty_arena *scratch);

#endif
