/* Sky light: the light that multiple-scattering media cast on surfaces, for the fast integrators.
 *
 * It has two caches. A few sky probes march through the media, which is costly but varies slowly.
 * Many irradiance records add the occlusion by surfaces. */
#ifndef TY_RENDER_INDIRECT_SKYLIGHT_H
#define TY_RENDER_INDIRECT_SKYLIGHT_H

#include "render/indirect/sky_irradiance.h"

typedef struct ty_skylight ty_skylight;

/* Multiple scattering must be solved first. Returns NULL if no medium lights a visible surface. */
const ty_skylight *ty_skylight_solve(ty_arena *arena, const ty_marcher *marcher, ty_pool *pool);

/* The table for one thread's tracer, allocated in its arena. It is absent if `skylight` is NULL. */
ty_tracer_skylight ty_skylight_for_tracer(ty_arena *arena, const ty_skylight *skylight,
                                          ty_march_thread *march_thread);

#endif
