/* The forward peak of a phase function.
 *
 * As in the delta-Eddington method (Joseph, Wiscombe and Weinman 1976), the fraction f = g^2 of the
 * scattering lies in the peak. Light that only peaks have turned still has nearly its direction,
 * and gets much deeper into a medium than the light that nothing has turned. */
#ifndef TY_MEDIUM_DELTA_SCALING_H
#define TY_MEDIUM_DELTA_SCALING_H

#include <stdbool.h>

#include "base/color.h"
#include "optics/phase.h"

typedef struct ty_delta_scaling {
    float g, log_g;      /* The mean cosine. Its logarithm is set only if there is a peak. */
    float peak_fraction; /* f */
    float phase_mean;    /* The phase function's mean over all directions. */

    /* Per unit of length where the density is 1: the scattering in the peak, and the extinction
     * without that. */
    ty_rgb forward_peak, sigma_t;
} ty_delta_scaling;

/* `scattering` is the part of the extinction that takes part in multiple scattering. Unless
 * `has_peak`, f is 0. */
ty_delta_scaling ty_delta_scaling_of(const ty_phase *phase, ty_rgb sigma_t, ty_rgb scattering,
                                     bool has_peak);

#endif
