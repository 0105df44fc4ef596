/* The grid of bounds that gives a medium's majorants. It is the path tracer's own, so that nothing
 * cached for the marcher can bias the reference. */
#ifndef TY_RENDER_PATH_MAJORANT_GRID_H
#define TY_RENDER_PATH_MAJORANT_GRID_H

#include "medium/bounds_tree.h"

ty_bounds_grid ty_majorant_grid(const ty_medium *medium, const ty_sampling_context *sampling);

#endif
