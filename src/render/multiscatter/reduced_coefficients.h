/* The reduced coefficients of the media at a point. By the similarity relation, the fraction g of
 * the scattering is dropped and the rest is isotropic. Each colour has its grey in the last
 * lane. */
#ifndef TY_RENDER_MULTISCATTER_REDUCED_COEFFICIENTS_H
#define TY_RENDER_MULTISCATTER_REDUCED_COEFFICIENTS_H

#include "render/multiscatter/solver_thread.h"

typedef struct ty_reduced_coefficients {
    ty_rgba sigma_t;
    ty_rgba sigma_s;       /* Only that whose light is scattered again. */
    ty_rgba sigma_forward; /* The marcher's delta-scaled extinction, less sigma_t. */
    ty_rgba response;      /* The source term under a white light. */
    ty_rgba emission;
} ty_reduced_coefficients;

/* The coefficients where the medium's density is 1. */
static inline ty_reduced_coefficients ty_reduced_coefficients_of(const ty_medium *medium)
{
    const ty_delta_scaling *delta = &medium->delta;
    ty_rgb sigma_s = ty_rgb_sub(delta->residual, delta->residual_anisotropy);
    ty_rgb lit = medium->orders == TY_ORDERS_ONE ? medium->sigma_s : sigma_s;
    return (ty_reduced_coefficients){
        ty_rgba_with_grey(ty_rgb_sub(medium->delta.sigma_t, delta->residual_anisotropy)),
        ty_rgba_with_grey(sigma_s), ty_rgba_with_grey(delta->residual_anisotropy),
        ty_rgba_with_grey(lit) * (medium->light_gain * delta->phase_mean),
        ty_rgba_with_grey(medium->emission)};
}

static inline void ty_reduced_coefficients_add(ty_reduced_coefficients *sum,
                                               const ty_reduced_coefficients *reduced,
                                               ty_rgba amount)
{
    sum->sigma_t += reduced->sigma_t * amount;
    sum->sigma_s += reduced->sigma_s * amount;
    sum->sigma_forward += reduced->sigma_forward * amount;
    sum->response += reduced->response * amount;
    sum->emission += reduced->emission * amount;
}

static inline ty_rgba ty_rgba_exp(ty_rgba x)
{
    ty_float8 all = ty_float8_exp((ty_float8){x[0], x[1], x[2], x[3]});
    return (ty_rgba){all[0], all[1], all[2], all[3]};
}

/* The mean of exp(-x) from 0 to each optical depth. */
static inline ty_rgba ty_mean_transmittance(ty_rgba depth)
{
    ty_rgba mean = ty_rgba_exp(-depth);
    for (int c = 0; c < 4; c++)
        mean[c] = depth[c] > 0.02f ? (1 - mean[c]) / depth[c] : 1 - depth[c] / 2;
    return mean;
}

/* Light scattered only by sigma_forward is direct to the solver, but the marcher takes it from the
 * cache. This is its flow per unit of mean: three times its mean cosine with the light's
 * direction. */
#define TY_FORWARD_FLOW 3.f

#endif
