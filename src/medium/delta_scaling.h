/* A diffusing medium's forward peak, and how it scatters a light's beam.
 *
 * As in the delta-Eddington method (Joseph, Wiscombe and Weinman 1976), the share g^2 of the
 * scattering is a peak that leaves light on its way, and so does not dim it. The rest turns light
 * widely. The peak's own optical depth is followed too: it tells how often the light that arrives
 * has been nudged, and so how blurred the light's glare and the bows have become. */
#ifndef TY_MEDIUM_DELTA_SCALING_H
#define TY_MEDIUM_DELTA_SCALING_H

#include "base/color.h"
#include "optics/phase.h"

typedef struct ty_delta_scaling {
    float peak_share;
    float log_peak_cosine; /* Of the peak's own mean cosine. */
    float wide_cosine;     /* The mean cosine of the rest. */
    float ambient_cosine;  /* The same, were the peak perfectly narrow. */
    float mean;            /* Of the phase function. */

    /* Per unit of length where the density is 1: the peak; the wide scattering; and the part of
     * that which still drifts forwards, so that diffusion does not count it. */
    ty_rgb peak, wide, drift;
} ty_delta_scaling;

float ty_delta_scaling_peak_share(const ty_phase *phase);

/* `scattering` is the part of the extinction whose light is scattered again. */
ty_delta_scaling ty_delta_scaling_of(const ty_phase *phase, ty_rgb scattering, float peak_share);

/* The phase function without its peak. */
TY_INLINE ty_float8 ty_delta_scaling_wide(const ty_delta_scaling *delta, ty_float8 mu)
{
    return delta->mean * (1 - delta->peak_share) *
           ty_henyey_greenstein(ty_float8_all(delta->wide_cosine), mu);
}

/* Blurs the phase function for light that passes the peaks' depth `x` between light and eye. Of the
 * light that the peaks leave on its way, exp(-x) has never been nudged. The rest shows the wide
 * lobe, and a glare that holds what was nudged twice or more and never turned. */
TY_INLINE void ty_delta_scaling_blur(const ty_delta_scaling *delta, ty_float8 mu, ty_float8 x,
                                     ty_float8 phase[3])
{
    x = ty_float8_max(x, ty_float8_all(1e-3f));
    ty_float8 sharp = ty_float8_exp(-x), nudges = 2 + x * x / (x + 3);
    ty_float8 halo = ty_henyey_greenstein(ty_float8_exp(nudges * delta->log_peak_cosine), mu) *
                     (((1 - sharp) / x - sharp) * (delta->mean * delta->peak_share));

    /* Most nudges are too slight to smear a bow, which is far from the peak. */
    sharp = ty_float8_exp(-x * ty_float8_clamp(3 * mu - 1.7f, 0.35f, 1));
    ty_float8 blurred = (1 - sharp) * ty_delta_scaling_wide(delta, mu) + halo;
    for (int c = 0; c < 3; c++)
        phase[c] = phase[c] * sharp + blurred;
}

#endif
