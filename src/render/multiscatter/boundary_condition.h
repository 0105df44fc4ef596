/* The radiance that enters a solver grid. A face inside the domain takes it from the coarser grids.
 * On any other face, a few probes trace rays to the sky, the ground and the media already
 * solved. */
#ifndef TY_RENDER_MULTISCATTER_BOUNDARY_CONDITION_H
#define TY_RENDER_MULTISCATTER_BOUNDARY_CONDITION_H

#include "render/multiscatter/solver_grid.h"

void ty_boundary_conditions_create(ty_solver_grid *grid, ty_arena *work);

/* The grid's columns must have been sampled. */
void ty_boundary_condition_fill(ty_solver_grid *grid, const ty_solver_thread *thread, int face);

/* The radiance that enters a cell on a face along the three ordinates of an octant. */
void ty_boundary_condition_read(const ty_solver_grid *grid, int face, const int at[3], int octant,
                                ty_rgba radiance[3]);

#endif
