/* Finds the volumes that are a planet's air: thin, round shells over an opaque ground. */
#ifndef TY_RENDER_DIFFUSE_AIR_H
#define TY_RENDER_DIFFUSE_AIR_H

#include "render/diffuse/air_table.h"

typedef TY_LIST(ty_planet *) ty_planets;

/* Gives each of them an ambience from `arena`. The planets, whose tables are still to be made, live
 * in the scout's. */
ty_planets ty_air_find(ty_arena *arena, ty_media *media, const ty_scout *scout);

#endif
