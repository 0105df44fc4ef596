/* Finds the opaque surfaces between the cells of a solver grid, with their albedo and direct
 * light. */
#ifndef TY_RENDER_MULTISCATTER_BLOCKED_FACES_H
#define TY_RENDER_MULTISCATTER_BLOCKED_FACES_H

#include "render/multiscatter/solver_grid.h"

/* Finds those on the high sides of the cells in slice z. They are allocated in the thread's
 * arena. */
void ty_blocked_faces_find(ty_solver_grid *grid, const ty_solver_thread *thread, int z);

#endif
