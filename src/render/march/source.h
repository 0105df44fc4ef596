/* The light that one medium scatters towards the eye at a panel's nodes, for each unit of its
 * density and of length. */
#ifndef TY_RENDER_MARCH_SOURCE_H
#define TY_RENDER_MARCH_SOURCE_H

#include "render/multiscatter/radiance_cache.h"
#include "render/transmittance/optical_depth.h"

/* How a light's light meets the nodes. */
typedef struct ty_incident_light {
    ty_float8 cosine;   /* Of the scattering angle. */
    ty_float8 eye_peak; /* The peaks' depth in green, towards the eye. */
    const ty_optical_depths
        *depths; /* Towards the light. NULL in a scene where nothing diffuses. */
    ty_ray_type sight;
} ty_incident_light;

/* Of a white light, to be dimmed by exp(-depths->dimming). */
TY_INLINE void ty_source_of_beam(const ty_medium *medium, const ty_incident_light *light,
                                 ty_float8 source[3])
{
    if (medium->delta.peak_share > 0 && light->sight != TY_RAY_CAMERA) {
        source[0] = source[1] = source[2] = ty_delta_scaling_wide(&medium->delta, light->cosine);
    } else {
        ty_phase_at(&medium->phase, light->cosine, source);
        if (light->depths && medium->delta.peak_share > 0)
            ty_delta_scaling_blur(&medium->delta, light->cosine,
                                  light->depths->peak[1] + light->eye_peak, source);
    }
    for (int c = 0; c < 3; c++) {
        source[c] *= medium->sigma_s.at[c] * medium->light_gain;
        if (light->depths && medium->orders != TY_ORDERS_ALL)
            source[c] *= ty_float8_exp(-light->depths->peak[c]);
    }
}

/* Of a white light, and dimmed already: the octaves after the first (Wrenninge, Kulla and Lundqvist
 * 2013), each with half the strength, eccentricity and depth of the one before. */
TY_INLINE void ty_source_of_octaves(const ty_medium *medium, const ty_incident_light *light,
                                    ty_float8 source[3])
{
    float scale = 1;
    source[0] = source[1] = source[2] = ty_float8_all(0);
    for (int octave = 1; octave < medium->octaves; octave++) {
        scale /= 2;
        ty_float8 phase = ty_henyey_greenstein(ty_float8_all(scale * medium->delta.ambient_cosine),
                                               light->cosine) *
                          (scale * medium->delta.mean * medium->light_gain);
        for (int c = 0; c < 3; c++)
            source[c] += medium->sigma_s.at[c] * phase *
                         ty_float8_exp(-scale * (light->depths->tau[c] + light->depths->peak[c]));
    }
}

TY_INLINE ty_float8 ty_source_of_ambient(const ty_medium *medium, const ty_cached_radiance *ambient,
                                         int channel)
{
    ty_float8 turned =
        ambient->mean[channel] + medium->delta.ambient_cosine * ambient->flow[channel];
    return ty_float8_max(turned, ty_float8_all(0)) * medium->delta.wide.at[channel];
}

#endif
