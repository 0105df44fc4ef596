#include "medium/delta_scaling.h"

/* Below this mean cosine, the peak is too weak to be worth separating. */
static const float min_peaked_g = 0.3f;

ty_delta_scaling ty_delta_scaling_of(const ty_phase *phase, ty_rgb sigma_t, ty_rgb scattering,
                                     bool has_peak)
{
    float g = ty_phase_mean_cosine(phase), peak_fraction = has_peak && g > min_peaked_g ? g * g : 0;
    float peak_g = peak_fraction > 0 ? sqrtf(sqrtf(g)) : 1;
    return (ty_delta_scaling){.peak_fraction = peak_fraction,
                              .log_peak_g = logf(peak_g),
                              .residual_g = (g - peak_fraction * peak_g) / (1 - peak_fraction),
                              .scaled_g = (g - peak_fraction) / (1 - peak_fraction),
                              .phase_mean = ty_phase_mean(phase),
                              .forward_peak = ty_rgb_scale(scattering, peak_fraction),
                              .sigma_t = ty_rgb_step(sigma_t, scattering, -peak_fraction),
                              .residual = ty_rgb_scale(scattering, 1 - peak_fraction),
                              .residual_anisotropy =
                                  ty_rgb_scale(scattering, fmaxf(g - peak_fraction, 0))};
}
