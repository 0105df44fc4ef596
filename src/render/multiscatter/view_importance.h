/* Finds which parts of each domain are visible, and at what scale, from a sparse set of camera
 * rays. */
#ifndef TY_RENDER_MULTISCATTER_VIEW_IMPORTANCE_H
#define TY_RENDER_MULTISCATTER_VIEW_IMPORTANCE_H

#include "render/multiscatter/domain.h"

/* Sets each domain's `regions`, `max_sigma_t`, `log_distance_sum` and `surface_hits`. */
void ty_view_importance_find(ty_arena *arena, const ty_solver_thread *thread);

#endif
