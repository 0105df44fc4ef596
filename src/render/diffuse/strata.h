/* A planet's air as a function of height, and rays through it. Lengths are in thicknesses of the
 * air. Forward scattering is left out of the coefficients, and the rest counts as isotropic. */
#ifndef TY_RENDER_DIFFUSE_STRATA_H
#define TY_RENDER_DIFFUSE_STRATA_H

#include "render/diffuse/stuff.h"

enum { TY_STRATA = 256, TY_STRETCH_STEPS = 14 };

typedef struct ty_strata {
    double ground;              /* Its radius. */
    ty_stuff levels[TY_STRATA]; /* Even in the square root of the height. */
} ty_strata;

/* Adds a radial volume to the strata of air between two radii. */
void ty_strata_add(ty_strata *strata, const ty_volume *volume, ty_range radii, const ty_rule *rule);

/* The radii between which a radial volume holds anything. */
ty_range ty_strata_radii(const ty_volume *volume);

/* A place on a ray, seen from the planet's centre. */
typedef struct ty_station {
    float root;         /* The square root of its height. */
    float cosine, sine; /* Of its angle from the ray's start. */
} ty_station;

typedef struct ty_air_step {
    ty_station middle;
    const ty_stuff *stuff;
    ty_tone seen; /* The integral over it of the transmittance from the ray's start. */
} ty_air_step;

typedef struct ty_air_ray {
    ty_air_step steps[2 * TY_STRETCH_STEPS];
    int count;
    bool grounded;
    ty_station end;
    ty_tone passed; /* The transmittance of all of it, */
    ty_tone drift;  /* and its depth of drift. */
} ty_air_ray;

/* Follows the ray from a height with a zenith cosine to the ground or to space. */
void ty_strata_follow(const ty_strata *strata, double height, double cosine, ty_air_ray *ray);

#endif
