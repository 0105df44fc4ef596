/* Makes a flow free of divergence, by conjugate gradients with a multigrid preconditioner (McAdams,
 * Sifakis and Teran, 2010). */
#ifndef TY_FLUID_PRESSURE_H
#define TY_FLUID_PRESSURE_H

#include "fluid/cells.h"

typedef struct ty_pressure_solver ty_pressure_solver;

/* `free` is 1 on each face whose velocity the pressure may change, and 0 on the rest. The pressure
 * beyond the cells is 0. The arrays are kept. */
ty_pressure_solver *ty_pressure_solver_create(ty_arena *arena, const ty_cells *cells,
                                              float *const free[3]);

/* Leaves no cell a divergence above 1e-4 of the greatest speed. `pressure` holds a guess, and gets
 * the answer. Returns the rounds that it took. */
int ty_project(ty_pressure_solver *pressure_solver, ty_pool *pool, float *const velocity[3],
               float *pressure);

#endif
