/* The source function: the light that one medium scatters towards the eye at a panel's nodes, for
 * each unit of its density and of length. */
#ifndef TY_RENDER_MARCH_SOURCE_H
#define TY_RENDER_MARCH_SOURCE_H

#include "render/march/radiance_source.h"
#include "render/transmittance/optical_depth.h"

/* How a light meets the nodes. */
typedef struct ty_incident_light {
    const ty_light *light;
    ty_float8 cosine;   /* Of the scattering angle. */
    ty_float8 eye_peak; /* The forward peaks' optical depth towards the eye, in green. */
    const ty_optical_depths *depths; /* Towards the light. NULL without multiple scattering. */
    bool shows_peaks; /* If not, the light in forward peaks is left to the transmittance. */
} ty_incident_light;

/* For a white light, still to be multiplied by exp(-depths->tau). */
TY_INLINE void ty_source_of_light(const ty_medium *medium, const ty_incident_light *incident,
                                  ty_float8 source[3])
{
    if (medium->delta.peak_fraction > 0 && !incident->shows_peaks) {
        source[0] = source[1] = source[2] =
            ty_delta_scaling_residual_phase(&medium->delta, incident->cosine);
    } else {
        ty_phase_at(&medium->phase, incident->cosine, source);
        if (incident->depths && medium->delta.peak_fraction > 0)
            ty_delta_scaling_blur_phase(&medium->delta, incident->cosine,
                                        incident->depths->forward_peak[1] + incident->eye_peak,
                                        source);
    }
    for (int c = 0; c < 3; c++) {
        source[c] *= medium->sigma_s.at[c] * medium->light_gain;
        if (incident->depths && medium->orders != TY_ORDERS_ALL)
            source[c] *= ty_float8_exp(-incident->depths->forward_peak[c]);
    }
}

/* For a white light, and attenuated already: the octaves after the first (Wrenninge, Kulla and
 * Lundqvist 2013), each with half the strength, eccentricity and depth of the one before. */
TY_INLINE void ty_source_of_octaves(const ty_medium *medium, const ty_incident_light *incident,
                                    ty_float8 source[3])
{
    float scale = 1;
    source[0] = source[1] = source[2] = ty_float8_all(0);
    for (int octave = 1; octave < medium->octaves; octave++) {
        scale /= 2;
        ty_float8 phase =
            ty_henyey_greenstein(ty_float8_all(scale * medium->delta.scaled_g), incident->cosine) *
            (scale * medium->delta.phase_mean * medium->light_gain);
        for (int c = 0; c < 3; c++)
            source[c] += medium->sigma_s.at[c] * phase *
                         ty_float8_exp(-scale * (incident->depths->tau[c] +
                                                 incident->depths->forward_peak[c]));
    }
}

TY_INLINE ty_float8 ty_source_of_cached(const ty_medium *medium, const ty_cached_radiance *cached,
                                        int channel)
{
    ty_float8 turned = cached->mean[channel] + medium->delta.scaled_g * cached->flow[channel];
    return ty_float8_max(turned, ty_float8_all(0)) * medium->delta.residual.at[channel];
}

TY_INLINE void ty_source_of_beams(const ty_medium *medium, const ty_beam_light *beams,
                                  ty_float8 source[3])
{
    float mean = medium->delta.phase_mean;
    ty_phase_at(&medium->phase, beams->cosine, source);
    for (int c = 0; c < 3; c++)
        source[c] = (mean + (source[c] - mean) * beams->focus) * beams->light[c] *
                    (medium->sigma_s.at[c] * medium->light_gain);
}

#endif
