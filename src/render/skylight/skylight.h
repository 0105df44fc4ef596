/* The light that diffusing media cast on surfaces, for the fast integrators.
 *
 * Before the picture is begun, two sets of stations are scattered over what it shows, each in
 * rounds of ever closer pixels that fill the gaps left so far. A few domes follow the media, which
 * is costly and changes slowly. Many gauges follow the surfaces that hide them, and are
 * interpolated as in the irradiance cache of Ward, Rubinstein and Clear (1988). */
#ifndef TY_RENDER_SKYLIGHT_SKYLIGHT_H
#define TY_RENDER_SKYLIGHT_SKYLIGHT_H

#include "render/skylight/gauge.h"

typedef struct ty_skylight ty_skylight;

/* After the ambient light is known. Returns NULL if no medium lights a surface in the picture. */
const ty_skylight *ty_skylight_solve(ty_arena *arena, ty_media *media, ty_pool *pool);

/* For a tracer that has `wishes`: adds the spot to them unless a station covers it. */
void ty_skylight_wish(ty_tracer *tracer, const ty_spot *spot);

ty_irradiance ty_skylight_at(ty_tracer *tracer, const ty_spot *spot);

#endif
