/* The light of the suns in the air about the eye, as it would be with no clouds or objects. It is
 * solved without noise, and walks then find only the difference from it. */
#ifndef TY_RENDER_SKY_CLEAR_SKY_H
#define TY_RENDER_SKY_CLEAR_SKY_H

#include "render/sky/sky_solver.h"
#include "render/transmittance/media_light.h"
#include "render/volumes/volumes.h"

typedef struct ty_sun {
    const ty_light *light;
    ty_vec3 direction; /* Towards it. */
    ty_rgba color;
    ty_sky_solution solution;
} ty_sun;

typedef struct ty_clear_sky {
    const ty_volume *volume;
    TY_LIST(ty_sun) suns;
} ty_clear_sky;

/* Returns NULL if there is no such air or no sun, or if the air is too thick to be solved so. */
const ty_clear_sky *ty_clear_sky_solve(ty_arena *arena, const ty_volumes *volumes,
                                       const ty_media_light *lights, ty_pool *pool);

bool ty_clear_sky_has_sun(const ty_clear_sky *sky, const ty_light *light);

#endif
