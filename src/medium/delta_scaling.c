#include "medium/delta_scaling.h"

/* Below this mean cosine there is no peak worth its cost. */
static const float least_cosine = 0.3f;

float ty_delta_scaling_peak_share(const ty_phase *phase)
{
    float g = ty_phase_mean_cosine(phase);
    return g > least_cosine ? g * g : 0;
}

ty_delta_scaling ty_delta_scaling_of(const ty_phase *phase, ty_rgb scattering, float peak_share)
{
    float g = ty_phase_mean_cosine(phase);
    float peak_cosine = peak_share > 0 ? sqrtf(sqrtf(g)) : 1;
    return (ty_delta_scaling){.peak_share = peak_share,
                              .log_peak_cosine = logf(peak_cosine),
                              .wide_cosine = (g - peak_share * peak_cosine) / (1 - peak_share),
                              .ambient_cosine = (g - peak_share) / (1 - peak_share),
                              .mean = ty_phase_mean(phase),
                              .peak = ty_rgb_scale(scattering, peak_share),
                              .wide = ty_rgb_scale(scattering, 1 - peak_share),
                              .drift = ty_rgb_scale(scattering, fmaxf(g - peak_share, 0))};
}
