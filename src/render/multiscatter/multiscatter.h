/* Multiple scattering for the fast integrators: fills a radiance cache for every medium that needs
 * one.
 *
 * A planet's atmosphere gets a lookup table (multiscatter_lut.h). Any other medium belongs to a
 * domain (domain.h), whose nested grids are finest where it looks largest (cascade.h). Each grid is
 * solved by discrete ordinates and diffusion (solver_grid.h). Large domains are solved first, so
 * that they light the smaller ones. */
#ifndef TY_RENDER_MULTISCATTER_MULTISCATTER_H
#define TY_RENDER_MULTISCATTER_MULTISCATTER_H

#include "render/march/marcher.h"

/* Must be called before any ray is marched. */
void ty_multiscatter_solve(ty_arena *arena, ty_marcher *marcher, ty_pool *pool);

#endif
