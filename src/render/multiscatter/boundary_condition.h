/* The light that enters a block. A side that cuts through the tract takes it from the coarser
 * grids. At any other, a few probes look out at the sky, the ground and the media that are solved.
 */
#ifndef TY_RENDER_MULTISCATTER_BOUNDARY_CONDITION_H
#define TY_RENDER_MULTISCATTER_BOUNDARY_CONDITION_H

#include "render/multiscatter/solver_grid.h"

void ty_boundary_conditions_create(ty_solver_grid *block, ty_arena *work);

/* After the columns are sampled. */
void ty_boundary_condition_fill(ty_solver_grid *block, const ty_solver_thread *scout, int face);

/* The radiance that enters a cell on a face along the three ordinates of an octant. */
void ty_boundary_condition_read(const ty_solver_grid *block, int face, const int at[3], int octant,
                                ty_rgba radiance[3]);

#endif
