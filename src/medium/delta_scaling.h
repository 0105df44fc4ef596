/* Splits a phase function into a forward peak and a residual lobe.
 *
 * As in the delta-Eddington method (Joseph, Wiscombe and Weinman 1976), the fraction f = g^2 of the
 * scattering lies in the peak and counts as unscattered. The peak's own optical depth is tracked
 * too. It tells how often the light has been scattered forwards, and so how much the aureole and
 * the rainbows are blurred. */
#ifndef TY_MEDIUM_DELTA_SCALING_H
#define TY_MEDIUM_DELTA_SCALING_H

#include <stdbool.h>

#include "base/color.h"
#include "optics/phase.h"

typedef struct ty_delta_scaling {
    float peak_fraction;
    float log_peak_g; /* The logarithm of the peak's mean cosine. */
    float residual_g; /* The mean cosine of the residual lobe. */
    float scaled_g;   /* The same for a true delta peak: (g - f) / (1 - f). */
    float phase_mean; /* The phase function's mean over all directions. */

    /* Per unit of length where the density is 1: the scattering in the peak, f sigma_s; the
     * residual, (1 - f) sigma_s; and (g - f) sigma_s, the part of the residual that the similarity
     * relation counts as unscattered. */
    ty_rgb forward_peak, residual, residual_anisotropy;
    ty_rgb sigma_t; /* The extinction without the peak. */
} ty_delta_scaling;

/* `scattering` is the part of the extinction that takes part in multiple scattering. Unless
 * `has_peak`, f is 0. */
ty_delta_scaling ty_delta_scaling_of(const ty_phase *phase, ty_rgb sigma_t, ty_rgb scattering,
                                     bool has_peak);

/* The phase function without its peak. */
TY_INLINE ty_float8 ty_delta_scaling_residual_phase(const ty_delta_scaling *delta, ty_float8 mu)
{
    return delta->phase_mean * (1 - delta->peak_fraction) *
           ty_henyey_greenstein(ty_float8_all(delta->residual_g), mu);
}

/* Blurs the phase function for light that crosses an optical depth `peak_tau` of forward peaks
 * between the light and the eye. The fraction exp(-peak_tau) was never scattered forwards, and
 * keeps the true phase function. The rest shows the residual lobe, plus an aureole of light that
 * was scattered two or more times by the peak alone. */
TY_INLINE void ty_delta_scaling_blur_phase(const ty_delta_scaling *delta, ty_float8 mu,
                                           ty_float8 peak_tau, ty_float8 phase[3])
{
    peak_tau = ty_float8_max(peak_tau, ty_float8_all(1e-3f));
    ty_float8 unblurred = ty_float8_exp(-peak_tau),
              events = 2 + peak_tau * peak_tau / (peak_tau + 3);
    ty_float8 aureole =
        ty_henyey_greenstein(ty_float8_exp(events * delta->log_peak_g), mu) *
        (((1 - unblurred) / peak_tau - unblurred) * (delta->phase_mean * delta->peak_fraction));

    /* Away from the peak, as at a rainbow, most forward scattering is too slight to blur
     * anything. */
    unblurred = ty_float8_exp(-peak_tau * ty_float8_clamp(3 * mu - 1.7f, 0.35f, 1));
    ty_float8 blurred = (1 - unblurred) * ty_delta_scaling_residual_phase(delta, mu) + aureole;
    for (int c = 0; c < 3; c++)
        phase[c] = phase[c] * unblurred + blurred;
}

#endif
