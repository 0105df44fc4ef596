/* The light that diffusing media cast on surfaces, for the fast integrators.
 *
 * It has two sets of stations. A few domes follow the media, which is costly and changes slowly.
 * Many gauges follow the surfaces that hide them. */
#ifndef TY_RENDER_INDIRECT_SKYLIGHT_H
#define TY_RENDER_INDIRECT_SKYLIGHT_H

#include "render/indirect/sky_irradiance.h"

typedef struct ty_skylight ty_skylight;

/* After the ambient light is known. Returns NULL if no medium lights a surface in the picture. */
const ty_skylight *ty_skylight_solve(ty_arena *arena, ty_media *media, ty_pool *pool);

/* The table for one thread's tracer, allocated in its arena. It is absent if `skylight` is NULL. */
ty_tracer_skylight ty_skylight_for_tracer(ty_arena *arena, const ty_skylight *skylight,
                                          ty_media_cursor *cursor);

#endif
