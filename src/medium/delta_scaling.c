#include "medium/delta_scaling.h"

/* Below this mean cosine, the peak is too weak to be worth separating. */
static const float min_peaked_g = 0.3f;

ty_delta_scaling ty_delta_scaling_of(const ty_phase *phase, ty_rgb sigma_t, ty_rgb scattering,
                                     bool has_peak)
{
    float g = ty_phase_mean_cosine(phase), peak_fraction = has_peak && g > min_peaked_g ? g * g : 0;
    return (ty_delta_scaling){.g = g,
                              .log_g = peak_fraction > 0 ? logf(g) : 0,
                              .peak_fraction = peak_fraction,
                              .phase_mean = ty_phase_mean(phase),
                              .forward_peak = ty_rgb_scale(scattering, peak_fraction),
                              .sigma_t = ty_rgb_step(sigma_t, scattering, -peak_fraction)};
}
