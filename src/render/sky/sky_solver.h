/* Solves the light of one sun in a planet's air over an even ground, by successive orders of
 * scattering in the sphere. Walks cannot do this at dusk, when hardly any of them finds the sun. */
#ifndef TY_RENDER_SKY_SKY_SOLVER_H
#define TY_RENDER_SKY_SKY_SOLVER_H

#include "base/pool.h"
#include "base/prepass.h"
#include "render/sky/sky_ray.h"

/* For a white light. */
typedef struct ty_sky_solution {
    ty_sky_table radiance; /* All of it but the sun's own beam. */
    ty_sky_table source;   /* What the air scatters of that, for each unit of its scattering. */
} ty_sky_solution;

ty_sky_solution ty_sky_solve(ty_arena *arena, ty_pool *pool, const ty_sky_problem *problem,
                             ty_prepass *prepass);

#endif
