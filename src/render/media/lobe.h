/* A diffusing volume's forward peak, and how it scatters a lamp's beam.
 *
 * As in the delta-Eddington method (Joseph, Wiscombe and Weinman 1976), the share g^2 of the
 * scattering is a peak that leaves light on its way, and so does not dim it. The rest turns light
 * widely. The peak's own optical depth is followed too: it tells how often the light that arrives
 * has been nudged, and so how blurred the lamp's glare and the bows have become. */
#ifndef TY_RENDER_MEDIA_LOBE_H
#define TY_RENDER_MEDIA_LOBE_H

#include "base/color.h"
#include "optics/phase.h"

typedef struct ty_lobes {
    float peak_share;
    float log_peak_cosine; /* Of the peak's own mean cosine. */
    float wide_cosine;     /* The mean cosine of the rest. */
    float ambient_cosine;  /* The same, were the peak perfectly narrow. */
    float mean;            /* Of the phase function. */

    /* Per unit of length where the density is 1: the peak; the wide scattering; and the part of
     * that which still drifts forwards, so that diffusion does not count it. */
    ty_rgb peak, wide, drift;
} ty_lobes;

float ty_lobes_peak_share(const ty_phase *phase);

/* `scattering` is the part of the extinction whose light is scattered again. */
ty_lobes ty_lobes_of(const ty_phase *phase, ty_rgb scattering, float peak_share);

/* The phase function without its peak. */
TY_INLINE ty_octet ty_lobes_wide(const ty_lobes *lobes, ty_octet mu)
{
    return lobes->mean * (1 - lobes->peak_share) *
           ty_henyey_greenstein(ty_octet_all(lobes->wide_cosine), mu);
}

/* Blurs the phase function for light that passes the peaks' depth `x` between lamp and eye. Of the
 * light that the peaks leave on its way, exp(-x) has never been nudged. The rest shows the wide
 * lobe, and a glare that holds what was nudged twice or more and never turned. */
TY_INLINE void ty_lobes_blur(const ty_lobes *lobes, ty_octet mu, ty_octet x, ty_octet phase[3])
{
    x = ty_octet_max(x, ty_octet_all(1e-3f));
    ty_octet sharp = ty_octet_exp(-x), nudges = 2 + x * x / (x + 3);
    ty_octet glare = ty_henyey_greenstein(ty_octet_exp(nudges * lobes->log_peak_cosine), mu) *
                     (((1 - sharp) / x - sharp) * (lobes->mean * lobes->peak_share));

    /* Most nudges are too slight to smear a bow, which is far from the peak. */
    sharp = ty_octet_exp(-x * ty_octet_clamp(3 * mu - 1.7f, 0.35f, 1));
    ty_octet blurred = (1 - sharp) * ty_lobes_wide(lobes, mu) + glare;
    for (int c = 0; c < 3; c++)
        phase[c] = phase[c] * sharp + blurred;
}

#endif
