/* Where the picture looks into each tract, from a sparse set of the camera's rays. */
#ifndef TY_RENDER_MULTISCATTER_VIEW_IMPORTANCE_H
#define TY_RENDER_MULTISCATTER_VIEW_IMPORTANCE_H

#include "render/multiscatter/domain.h"

/* Sets each tract's bands, densest and surfaces. */
void ty_ms_domains_sight(ty_arena *arena, const ty_solver_thread *scout);

#endif
