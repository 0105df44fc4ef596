/* The mixture of media at a place, as diffusion sees it: by the similarity relation, the share g of
 * the scattering does nothing, and the rest is isotropic. Each tone has its grey in the last lane.
 */
#ifndef TY_RENDER_MULTISCATTER_REDUCED_COEFFICIENTS_H
#define TY_RENDER_MULTISCATTER_REDUCED_COEFFICIENTS_H

#include "render/multiscatter/solver_thread.h"

typedef struct ty_reduced_coefficients {
    ty_rgba sigma;    /* Extinction. */
    ty_rgba scatter;  /* The part of that whose light is scattered again. */
    ty_rgba drift;    /* What the gather's extinction has besides; see lobe.h. */
    ty_rgba response; /* The source that a white light makes. */
    ty_rgba emission;
} ty_reduced_coefficients;

/* Where its density is 1. */
static inline ty_reduced_coefficients ty_reduced_coefficients_of(const ty_medium *medium)
{
    const ty_delta_scaling *delta = &medium->delta;
    ty_rgb scatter = ty_rgb_sub(delta->wide, delta->drift);
    ty_rgb lit = medium->orders == TY_ORDERS_ONE ? medium->sigma_s : scatter;
    return (ty_reduced_coefficients){ty_rgba_with_grey(ty_rgb_sub(medium->sigma_t, delta->drift)),
                                     ty_rgba_with_grey(scatter), ty_rgba_with_grey(delta->drift),
                                     ty_rgba_with_grey(lit) * (medium->light_gain * delta->mean),
                                     ty_rgba_with_grey(medium->emission)};
}

static inline void ty_reduced_coefficients_add(ty_reduced_coefficients *sum,
                                               const ty_reduced_coefficients *stuff, ty_rgba amount)
{
    sum->sigma += stuff->sigma * amount;
    sum->scatter += stuff->scatter * amount;
    sum->drift += stuff->drift * amount;
    sum->response += stuff->response * amount;
    sum->emission += stuff->emission * amount;
}

static inline ty_rgba ty_rgba_exp(ty_rgba x)
{
    ty_float8 all = ty_float8_exp((ty_float8){x[0], x[1], x[2], x[3]});
    return (ty_rgba){all[0], all[1], all[2], all[3]};
}

/* The mean of exp(-x) from 0 to each depth. */
static inline ty_rgba ty_mean_transmittance(ty_rgba depth)
{
    ty_rgba mean = ty_rgba_exp(-depth);
    for (int c = 0; c < 4; c++)
        mean[c] = depth[c] > 0.02f ? (1 - mean[c]) / depth[c] : 1 - depth[c] / 2;
    return mean;
}

/* Light that has only drifted is ambient to the gather, and a beam to diffusion. This is its flow
 * for each unit of its mean: three times the mean cosine of its angle from the beam. */
#define TY_DRIFT_FLOW 3.f

#endif
