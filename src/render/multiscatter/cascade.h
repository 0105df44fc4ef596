/* Plans a domain's cascade of nested grids. The coarsest cover the surroundings of what is visible.
 * Each finer one covers the region that the camera sees at some scale or larger, with cells a few
 * pixels wide. */
#ifndef TY_RENDER_MULTISCATTER_CASCADE_H
#define TY_RENDER_MULTISCATTER_CASCADE_H

#include "render/multiscatter/domain.h"

/* Lays out the grids, without allocating cells, and sets `planned_grids`. None counts as solved
 * yet. No grid gets more than `share` of the default budget of cells. */
void ty_cascade_plan(ty_arena *arena, const ty_marcher *marcher, ty_ms_domain *domain,
                     double share);

/* Whether a grid's face lies inside the domain. A face is 2 * axis, plus 1 on the high side. */
static inline bool ty_grid_face_is_interior(const ty_radiance_grid *grid, int face)
{
    return isfinite((face % 2 ? grid->core.high : grid->core.low).at[face / 2]);
}

#endif
