/* Samples the media and the direct light in one column of a solver grid, along y. */
#ifndef TY_RENDER_MULTISCATTER_GRID_COLUMN_H
#define TY_RENDER_MULTISCATTER_GRID_COLUMN_H

#include "render/multiscatter/solver_grid.h"

/* Sets the column's `sigma_t`, `sigma_s` and `source`, and stores the lights' forward-scattered
 * radiance in the cache's cells. */
void ty_solver_grid_sample_column(ty_solver_grid *grid, const ty_solver_thread *thread, int x,
                                  int z);

#endif
