/* Samples the media and the lights' light in one upright column of a block. */
#ifndef TY_RENDER_MULTISCATTER_GRID_COLUMN_H
#define TY_RENDER_MULTISCATTER_GRID_COLUMN_H

#include "render/multiscatter/solver_grid.h"

/* Sets its sigma, scatter and source, and puts the lights' drifted light in the grid's cells. */
void ty_solver_grid_sample_column(ty_solver_grid *block, ty_media_cursor *cursor, int x, int z);

#endif
