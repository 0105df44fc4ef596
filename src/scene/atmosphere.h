/* Fog, rainbows and the sky sphere. */
#ifndef TY_SCENE_ATMOSPHERE_H
#define TY_SCENE_ATMOSPHERE_H

#include "field/pattern.h"

typedef enum ty_fog_type { TY_FOG_CONSTANT = 1, TY_FOG_GROUND } ty_fog_type;

typedef struct ty_fog {
    ty_fog_type type;
    ty_color color;
    double distance; /* Not 0 in a scene. */

    ty_vec3 up; /* Of unit length. */
    double offset, altitude;

    ty_turbulence turbulence; /* Its amount is a frequency; all zero for none. */
    float turbulence_depth;
} ty_fog;

typedef enum ty_analytic_fog_kind {
    TY_ANALYTIC_FOG_HEIGHT,
    TY_ANALYTIC_FOG_LINEAR,
    TY_ANALYTIC_FOG_WATER
} ty_analytic_fog_kind;

/* Analytic fog. */
typedef struct ty_analytic_fog {
    ty_analytic_fog_kind kind;
    ty_rgb color;
    ty_rgb extinction; /* At the level; 1 if it is linear. */
    double level, falloff;
    double near, far; /* Along the whole path from the camera. */
} ty_analytic_fog;

/* Angles are in degrees, as written. */
typedef struct ty_rainbow {
    ty_vec3 direction, up; /* Of unit length, and at right angles. */
    double angle, width, distance, jitter;
    double arc_angle, falloff_angle;
    const ty_map *colors;
} ty_rainbow;

typedef struct ty_sky_sphere {
    const ty_pigment *const *pigments; /* As written: the last is on top. */
    size_t pigment_count;              /* 0 if the scene has no sky sphere. */
    ty_rgb emission;
    const ty_transform *transform; /* NULL for none. */
} ty_sky_sphere;

#endif
