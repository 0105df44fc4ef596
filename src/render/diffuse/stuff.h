/* The mixture of media at a place, as diffusion sees it: by the similarity relation, the share g of
 * the scattering does nothing, and the rest is isotropic. Each tone has its grey in the last lane.
 */
#ifndef TY_RENDER_DIFFUSE_STUFF_H
#define TY_RENDER_DIFFUSE_STUFF_H

#include "render/diffuse/scout.h"

typedef struct ty_stuff {
    ty_tone sigma;    /* Extinction. */
    ty_tone scatter;  /* The part of that whose light is scattered again. */
    ty_tone drift;    /* What the gather's extinction has besides; see lobe.h. */
    ty_tone response; /* The source that a white lamp makes. */
    ty_tone emission;
} ty_stuff;

/* Where its density is 1. */
static inline ty_stuff ty_stuff_of(const ty_volume *volume)
{
    const ty_lobes *lobes = &volume->lobes;
    ty_rgb scatter = ty_rgb_sub(lobes->wide, lobes->drift);
    ty_rgb lit = volume->orders == TY_ORDERS_ONE ? volume->sigma_s : scatter;
    return (ty_stuff){ty_tone_with_grey(ty_rgb_sub(volume->sigma_t, lobes->drift)),
                      ty_tone_with_grey(scatter), ty_tone_with_grey(lobes->drift),
                      ty_tone_with_grey(lit) * (volume->lamp_gain * lobes->mean),
                      ty_tone_with_grey(volume->emission)};
}

static inline void ty_stuff_add(ty_stuff *sum, const ty_stuff *stuff, ty_tone amount)
{
    sum->sigma += stuff->sigma * amount;
    sum->scatter += stuff->scatter * amount;
    sum->drift += stuff->drift * amount;
    sum->response += stuff->response * amount;
    sum->emission += stuff->emission * amount;
}

static inline ty_tone ty_tone_exp(ty_tone x)
{
    ty_octet all = ty_octet_exp((ty_octet){x[0], x[1], x[2], x[3]});
    return (ty_tone){all[0], all[1], all[2], all[3]};
}

/* The mean of exp(-x) from 0 to each depth. */
static inline ty_tone ty_mean_transmittance(ty_tone depth)
{
    ty_tone mean = ty_tone_exp(-depth);
    for (int c = 0; c < 4; c++)
        mean[c] = depth[c] > 0.02f ? (1 - mean[c]) / depth[c] : 1 - depth[c] / 2;
    return mean;
}

/* Light that has only drifted is ambient to the gather, and a beam to diffusion. This is its flow
 * for each unit of its mean: three times the mean cosine of its angle from the beam. */
#define TY_DRIFT_FLOW 3.f

#endif
