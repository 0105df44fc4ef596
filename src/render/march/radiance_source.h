/* Light that is known before the picture is begun, and that the marcher scatters towards the eye:
 * that of multiple scattering, and that of photon beams. Later folders supply both. */
#ifndef TY_RENDER_MARCH_RADIANCE_SOURCE_H
#define TY_RENDER_MARCH_RADIANCE_SOURCE_H

#include "medium/quadrature.h"

/* Radiance at eight points, to first order in direction: its mean over all directions, and how much
 * more than that travels back along the ray. */
typedef struct ty_cached_radiance {
    ty_float8 mean[3], flow[3];
} ty_cached_radiance;

/* All the light that reaches a medium, but for that which comes straight from the lights. */
typedef struct ty_radiance_source ty_radiance_source;
struct ty_radiance_source {
    /* `direction` is the ray's. Nodes without their bit in `wanted` may be given 0. */
    void (*lookup)(const ty_radiance_source *self, const ty_nodes *nodes, unsigned wanted,
                   ty_vec3 direction, ty_cached_radiance *found);

    /* Until then, rays pass through the medium as if it were not there. */
    bool is_solved;
};

/* The light of photon beams at eight points. The part `focus` of it has the scattering angle whose
 * cosine is given, and the rest comes from all round. */
typedef struct ty_beam_light {
    ty_float8 light[3], cosine, focus;
} ty_beam_light;

typedef struct ty_beam_source ty_beam_source;
struct ty_beam_source {
    void (*lookup)(const ty_beam_source *self, const ty_nodes *nodes, ty_vec3 direction,
                   ty_beam_light *found);

    /* The step that resolves the beams from t to `*until`; INFINITY where there are none. */
    double (*step)(const ty_beam_source *self, const ty_ray *ray, double t, double *until);
};

#endif
