/* A segment of a ray between surfaces, and what media do to the light along it. */
#ifndef TY_RENDER_SCENE_SEGMENT_H
#define TY_RENDER_SCENE_SEGMENT_H

#include <stdint.h>

#include "base/color.h"
#include "base/vector.h"

/* The effect of media on the light from behind them: L becomes L * transmittance + radiance. */
typedef struct ty_segment_radiance {
    ty_rgb radiance, transmittance;
} ty_segment_radiance;

static inline ty_rgb ty_seen_through(ty_segment_radiance media, ty_rgb behind)
{
    return ty_rgb_add(media.radiance, ty_rgb_mul(media.transmittance, behind));
}

static inline ty_segment_radiance ty_in_front_of(ty_segment_radiance near, ty_segment_radiance far)
{
    return (ty_segment_radiance){ty_seen_through(near, far.radiance),
                                 ty_rgb_mul(near.transmittance, far.transmittance)};
}

/* The part of a ray up to the next surface. Media act on it only outside solid interiors. */
typedef struct ty_segment {
    ty_ray ray;
    double length;    /* INFINITY if the ray meets nothing. */
    double travelled; /* The distance from the camera to its start. */

    /* Its place in the ray tree: 1 for the pinhole ray, 2p for the ray that p transmits, 2p + 1 for
     * the ray that p reflects, and 0 for any other. */
    uint32_t path;

    unsigned hidden; /* Objects with one of these flags (no_image, no_reflection) are not seen. */
    unsigned lights; /* The light set of the surface at the far end, or 0 if there is none. */
    float weight;    /* An upper bound on the segment's weight in its pixel. */
    double x, y;     /* The sample's place in the picture. Pixel centres lie at half-integers. */
} ty_segment;

#endif
