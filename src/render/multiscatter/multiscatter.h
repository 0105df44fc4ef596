/* Multiple scattering for the fast integrators: finds the ambient light of every diffusing medium.
 *
 * A planet's air gets a table (air.h). Anything else belongs to a tract (tract.h), which gets
 * grids that are finest where the picture shows it largest (cascade.h). Each is solved as a block
 * (block.h), large ones first, so that the smaller are lit by them. */
#ifndef TY_RENDER_MULTISCATTER_MULTISCATTER_H
#define TY_RENDER_MULTISCATTER_MULTISCATTER_H

#include "render/march/marcher.h"

/* Must come before any gather. `media` may be NULL. */
void ty_multiscatter_solve(ty_arena *arena, ty_media *media, ty_pool *pool);

#endif
