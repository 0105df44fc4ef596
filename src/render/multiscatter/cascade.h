/* Chooses a tract's grids. Coarse ones give the setting; within them each is about what the
 * picture shows at some size or larger, with cells of a few pixels. */
#ifndef TY_RENDER_MULTISCATTER_CASCADE_H
#define TY_RENDER_MULTISCATTER_CASCADE_H

#include "render/multiscatter/domain.h"

/* Lays out the grids without their cells, and sets `planned`. None of them counts as solved. No
 * grid gets more than `share` of the usual number of cells. */
void ty_cascade_plan(ty_arena *arena, const ty_media *media, ty_ms_domain *domain, double share);

/* Whether a side of a grid cuts through the tract: faces are 2 * axis, plus 1 on the high side. */
static inline bool ty_grid_cuts(const ty_radiance_grid *grid, int face)
{
    return isfinite((face % 2 ? grid->core.high : grid->core.low).at[face / 2]);
}

#endif
