/* Fog, rainbows and the sky sphere. */
#ifndef TY_SCENE_ATMOSPHERE_H
#define TY_SCENE_ATMOSPHERE_H

#include "base/color.h"
#include "base/diagnostics.h"
#include "base/transform.h"

typedef enum ty_fog_type { TY_FOG_CONSTANT = 1, TY_FOG_GROUND } ty_fog_type;

typedef struct ty_fog {
    ty_fog_type type;
    ty_color color;
    double distance; /* Not 0 in a scene. */

    ty_vec3 up; /* Of unit length. */
    double offset, altitude;

    bool turbulent;
    ty_vec3 turbulence; /* A frequency for each axis. */
    int octaves;
    float lambda, omega, turbulence_depth;
} ty_fog;

/* Angles are in degrees, as written. */
typedef struct ty_rainbow {
    ty_vec3 direction, up; /* Of unit length, and at right angles. */
    double angle, width, distance, jitter;
    double arc_angle, falloff_angle;
    const struct ty_pigment *colors; /* Its colour at (t, 0, 0) is that of the map at t. */
} ty_rainbow;

typedef struct ty_sky_sphere {
    const struct ty_pigment *const *pigments; /* As written: the last is on top. */
    size_t pigment_count;                     /* 0 if the scene has no sky sphere. */
    ty_rgb emission;
    const ty_transform *transform; /* NULL for none. */
} ty_sky_sphere;

#endif
