/* Finds the opaque surfaces that part a block's cells, and how they are lit by lights. */
#ifndef TY_RENDER_MULTISCATTER_BLOCKED_FACES_H
#define TY_RENDER_MULTISCATTER_BLOCKED_FACES_H

#include "render/multiscatter/solver_grid.h"

/* Those that follow the cells of one slice across z. They live in the scout's arena. */
void ty_blocked_faces_find(ty_solver_grid *block, const ty_solver_thread *scout, int z);

#endif
