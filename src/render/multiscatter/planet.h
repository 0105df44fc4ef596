/* Finds the media that are a planet's air: thin, round shells over an opaque ground. */
#ifndef TY_RENDER_MULTISCATTER_PLANET_H
#define TY_RENDER_MULTISCATTER_PLANET_H

#include "render/multiscatter/multiscatter_lut.h"

typedef TY_LIST(ty_planet *) ty_planets;

/* Gives each of them an ambience from `arena`. The planets, whose tables are still to be made, live
 * in the scout's. */
ty_planets ty_air_find(ty_arena *arena, ty_media *media, const ty_solver_thread *scout);

#endif
