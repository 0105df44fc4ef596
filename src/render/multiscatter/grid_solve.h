/* Solves one grid by the method of solver_grid.h, and stores the result in the radiance cache. */
#ifndef TY_RENDER_MULTISCATTER_GRID_SOLVE_H
#define TY_RENDER_MULTISCATTER_GRID_SOLVE_H

#include "render/multiscatter/solver_grid.h"

/* The grid's columns, blocked faces and boundary conditions must all be filled in. */
void ty_solver_grid_solve(ty_solver_grid *grid, ty_arena *scratch);

#endif
