/* A segment of a ray between surfaces, and what media do to the light along it. */
#ifndef TY_RENDER_SCENE_SEGMENT_H
#define TY_RENDER_SCENE_SEGMENT_H

#include <stdint.h>

#include "base/color.h"
#include "base/vector.h"

/* What media do to the light from behind them: L becomes L * transmittance + glow. */
typedef struct ty_segment_radiance {
    ty_rgb radiance, transmittance;
} ty_segment_radiance;

/* The parts of a light's light that media let through to a point: straight, and nudged by some
 * degrees, as its aureole. */
typedef struct ty_light_transmittance {
    ty_rgb direct, forward;
} ty_light_transmittance;

/* What a segment is gathered for. All but the first are coarse, and leave out the aureoles. */
typedef enum ty_ray_type {
    TY_RAY_CAMERA,
    TY_RAY_INDIRECT, /* To light media. */
    TY_RAY_SKY_PROBE /* To light a surface, by froxels: only diffusing media glow. */
} ty_ray_type;

/* The stretch of a ray up to the next surface, in no solid interior. */
typedef struct ty_segment {
    ty_ray ray;
    double length;    /* INFINITY if the ray meets nothing. */
    double travelled; /* From the camera to its start. */
    uint32_t path; /* 1 from the camera; 2p passed through and 2p + 1 reflected; 0 for any other. */
    unsigned hidden; /* Objects with one of these flags (no_image, no_reflection) are not seen. */
    unsigned lights; /* The stage's light set of the surface at the far end; 0 if there is none. */
    float weight;    /* The most that this segment's colour counts in its pixel. */
    double x, y;     /* The sample's place in the picture; pixel (i, j) has its centre at + 0.5. */
    ty_ray_type sight;
} ty_segment;

#endif
