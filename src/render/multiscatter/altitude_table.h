/* A planet's air as a function of height, and rays through it. Lengths are in thicknesses of the
 * air. Forward scattering is left out of the coefficients, and the rest counts as isotropic. */
#ifndef TY_RENDER_MULTISCATTER_ALTITUDE_TABLE_H
#define TY_RENDER_MULTISCATTER_ALTITUDE_TABLE_H

#include "render/multiscatter/reduced_coefficients.h"

enum { TY_STRATA = 256, TY_STRETCH_STEPS = 14 };

typedef struct ty_altitude_table {
    double ground;                             /* Its radius. */
    ty_reduced_coefficients levels[TY_STRATA]; /* Even in the square root of the height. */
} ty_altitude_table;

/* Adds a radial medium to the strata of air between two radii. */
void ty_altitude_table_add(ty_altitude_table *strata, const ty_medium *medium, ty_range radii,
                           const ty_rule *rule);

/* The radii between which a radial medium holds anything. */
ty_range ty_altitude_table_radii(const ty_medium *medium);

/* A place on a ray, seen from the planet's centre. */
typedef struct ty_atmosphere_sample {
    float root;         /* The square root of its height. */
    float cosine, sine; /* Of its angle from the ray's start. */
} ty_atmosphere_sample;

typedef struct ty_air_step {
    ty_atmosphere_sample middle;
    const ty_reduced_coefficients *stuff;
    ty_rgba seen; /* The integral over it of the transmittance from the ray's start. */
} ty_air_step;

typedef struct ty_air_ray {
    ty_air_step steps[2 * TY_STRETCH_STEPS];
    int count;
    bool grounded;
    ty_atmosphere_sample end;
    ty_rgba passed; /* The transmittance of all of it, */
    ty_rgba drift;  /* and its depth of drift. */
} ty_air_ray;

/* Follows the ray from a height with a zenith cosine to the ground or to space. */
void ty_altitude_table_follow(const ty_altitude_table *strata, double height, double cosine,
                              ty_air_ray *ray);

#endif
