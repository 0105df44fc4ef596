/* A planet's atmosphere tabulated by altitude, and rays traced through that table. The unit of
 * length is the atmosphere's thickness. The coefficients are reduced ones, so scattering is
 * isotropic. */
#ifndef TY_RENDER_MULTISCATTER_ALTITUDE_TABLE_H
#define TY_RENDER_MULTISCATTER_ALTITUDE_TABLE_H

#include "render/multiscatter/reduced_coefficients.h"

enum { TY_ALTITUDE_LEVELS = 256, TY_ATMOSPHERE_STEPS = 14 };

typedef struct ty_altitude_table {
    double ground;                                      /* The ground's radius. */
    ty_reduced_coefficients levels[TY_ALTITUDE_LEVELS]; /* Uniform in sqrt(height). */
} ty_altitude_table;

/* Adds a medium whose density depends only on radius. The table spans `radii`. */
void ty_altitude_table_add(ty_altitude_table *altitudes, const ty_medium *medium, ty_range radii,
                           const ty_rule *rule);

/* A point on a ray, in polar coordinates about the planet's centre. */
typedef struct ty_atmosphere_sample {
    float sqrt_height;
    float cosine, sine; /* Of its angle from the ray's start. */
} ty_atmosphere_sample;

typedef struct ty_atmosphere_step {
    ty_atmosphere_sample middle;
    const ty_reduced_coefficients *reduced;
    ty_rgba transmittance_integral; /* From the ray's start, integrated over the step. */
} ty_atmosphere_step;

typedef struct ty_atmosphere_ray {
    ty_atmosphere_step steps[2 * TY_ATMOSPHERE_STEPS];
    int count;
    bool hits_ground;
    ty_atmosphere_sample end;
    ty_rgba transmittance; /* Of the whole ray. */
    ty_rgba tau_forward;   /* The whole ray's optical depth in sigma_forward. */
} ty_atmosphere_ray;

/* Traces a ray from a height to the ground or to space. `cosine` is of its zenith angle. */
void ty_altitude_table_trace(const ty_altitude_table *altitudes, double height, double cosine,
                             ty_atmosphere_ray *ray);

#endif
