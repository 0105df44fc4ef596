/* The camera, with `look_at`, `sky` and all transforms already applied. */
#ifndef TY_SCENE_CAMERA_H
#define TY_SCENE_CAMERA_H

#include "base/diagnostics.h"
#include "base/vector.h"

typedef enum ty_camera_projection {
    TY_PROJECTION_PERSPECTIVE,
    TY_PROJECTION_ORTHOGRAPHIC,
    TY_PROJECTION_FISHEYE,
    TY_PROJECTION_ULTRA_WIDE_ANGLE,
    TY_PROJECTION_OMNIMAX,
    TY_PROJECTION_PANORAMIC,
    TY_PROJECTION_SPHERICAL,
    TY_PROJECTION_CYLINDER_1,
    TY_PROJECTION_CYLINDER_2,
    TY_PROJECTION_CYLINDER_3,
    TY_PROJECTION_CYLINDER_4,
} ty_camera_projection;

/* Focal blur needs both an aperture and samples. */
typedef struct ty_lens {
    double aperture; /* As written: twice the diameter. */
    double focal_distance;
    int min_samples, max_samples;
    double confidence, variance;
    const struct ty_pigment *bokeh; /* The lens's brightness over the unit square, or NULL. */
} ty_lens;

typedef struct ty_camera {
    ty_place place;
    ty_camera_projection projection;
    ty_vec3 location, direction, right, up;

    /* Degrees. The vectors of a perspective or orthographic camera already account for `angle`;
     * only a spherical one has a vertical angle. */
    double angle, vertical_angle;

    ty_lens lens;
    const struct ty_normal *normal; /* NULL for none. */
} ty_camera;

extern const ty_camera ty_default_camera;

#endif
