/* Carries light through a block along each ordinate, cell by cell, in the upwind scheme. */
#ifndef TY_RENDER_MULTISCATTER_SWEEP_H
#define TY_RENDER_MULTISCATTER_SWEEP_H

#include "render/multiscatter/solver_grid.h"

/* Sets `escape`. By reciprocity, it is the light that a white world would send in unscattered. */
void ty_sweep_escape(ty_solver_grid *block, ty_arena *scratch);

/* Sets `outside` and starts `moments`, with the light of the inlets and the walls. */
void ty_sweep_outside(ty_solver_grid *block, ty_arena *scratch);

/* Replaces `mean` by the light from outside and that which the source and the old mean send. */
void ty_sweep_again(ty_solver_grid *block, ty_arena *scratch);

/* Adds the light that the source and the mean send to `moments`. */
void ty_sweep_last(ty_solver_grid *block, ty_arena *scratch);

#endif
