/* A planet's atmosphere: concentric, spherical shells of media over an opaque ground. It is found
 * once, from the symmetry of the compiled densities, so a hand-written one is as good as any. */
#ifndef TY_MEDIUM_ATMOSPHERE_H
#define TY_MEDIUM_ATMOSPHERE_H

#include "base/pool.h"
#include "medium/medium.h"

typedef TY_LIST(const ty_medium *) ty_medium_list;

typedef struct ty_atmosphere {
    ty_vec3 centre;
    ty_range radii; /* From the lowest ground near the eye to the top of the highest shell. */
    ty_medium_list shells;
    TY_LIST(ty_ray) ground; /* Rays that point straight down from just above samples of it. */

    /* One transmittance table for the shells that fill one container, in order; or NULL. */
    const struct ty_transmittance_lut *table;
    ty_medium_list in_table;
} ty_atmosphere;

typedef TY_LIST(ty_atmosphere) ty_atmospheres;

/* The media must have their profiles. */
ty_atmospheres ty_atmospheres_find(ty_arena *arena, ty_pool *pool, ty_medium_list media,
                                   const ty_sampling_context *sampling);

/* The atmosphere about the centre of a sphere, or NULL. */
const ty_atmosphere *ty_atmosphere_about(const ty_atmospheres *atmospheres, ty_vec3 centre,
                                         double radius);

/* The radii between which one of its shells holds anything. */
ty_range ty_shell_radii(const ty_medium *medium);

/* The distance to the first opaque surface that scattered light meets in a range, or INFINITY.
 */
double ty_opaque_distance(const ty_solid *world, ty_probe *probe, const ty_ray *ray,
                          ty_range along);

#endif
