/* Finds the optically thin shells of each atmosphere, which a lookup table can light. */
#ifndef TY_RENDER_MULTISCATTER_PLANET_H
#define TY_RENDER_MULTISCATTER_PLANET_H

#include "render/multiscatter/multiscatter_lut.h"

typedef TY_LIST(ty_planet *) ty_planets;

/* Gives those media a radiance cache from `arena`. The planets are allocated in the thread's arena,
 * and their tables are still to be filled. */
ty_planets ty_planets_find(ty_arena *arena, ty_marcher *marcher, const ty_solver_thread *thread);

#endif
