/* Importance sampling of a phase function, for eight walks at once. */
#ifndef TY_RENDER_VOLUMES_PHASE_QUANTILES_H
#define TY_RENDER_VOLUMES_PHASE_QUANTILES_H

#include "base/arena.h"
#include "base/vec8.h"
#include "optics/phase.h"

enum { TY_PHASE_GUIDES = 4 * TY_PHASE_STEPS };

/* A piecewise-constant density for all channels, over even steps of ty_phase_place(). */
typedef struct ty_phase_histogram {
    float cdf[TY_PHASE_STEPS + 1];
    float pdf[TY_PHASE_STEPS]; /* Over a uniform one. */
    ty_rgba scale;             /* One over the phase function's mean. */
    /* A guide table (Chen and Asau 1974): the step that holds each of some even quantiles. */
    uint16_t guides[TY_PHASE_GUIDES];
} ty_phase_histogram;

/* The Henyey-Greenstein and isotropic functions are inverted exactly. */
typedef struct ty_phase_quantiles {
    ty_phase phase;
    const ty_phase_histogram *histogram; /* NULL if exact. */
    float peak;
} ty_phase_quantiles;

typedef TY_LIST(ty_phase_quantiles) ty_known_quantiles;

/* Shares the histogram of a `known` phase function that is the same, or else joins them. */
ty_phase_quantiles ty_phase_quantiles_for(ty_arena *arena, ty_known_quantiles *known,
                                          const ty_phase *phase);

/* The cosine at a fractional step of a histogram. */
TY_INLINE ty_float8 ty_phase_step_cosine(ty_float8 step)
{
    ty_float8 ahead = 1 - step * (2.f / TY_PHASE_STEPS);
    return ahead * ty_float8_sqrt(2 - ahead * ahead);
}

/* The cosine at a quantile, counted from the front. */
TY_INLINE ty_float8 ty_phase_quantile(const ty_phase_quantiles *own, ty_float8 unit)
{
    if (!own->histogram) {
        float g = own->phase.eccentricity;
        ty_float8 base = 1 + g - 2 * g * unit;
        return ty_float8_clamp(1 - (1 - g) * (1 - g) * unit * (base + (1 + g)) / (base * base), -1,
                               1);
    }
    const ty_phase_histogram *table = own->histogram;
    unit = ty_float8_clamp(unit, 0, 1 - 0x1p-24f);
    ty_int32x8 guide = ty_float8_truncate(unit * TY_PHASE_GUIDES), step = {0};
#pragma GCC unroll 8
    for (int i = 0; i < TY_LANES; i++) {
        int found = table->guides[guide[i]];
        found += table->cdf[found + 1] <= unit[i];
        while (table->cdf[found + 1] <= unit[i])
            found++;
        step[i] = found;
    }
    ty_float8 low = ty_float8_gather(table->cdf, step),
              high = ty_float8_gather(table->cdf + 1, step);

    ty_float8 first = ty_phase_step_cosine(ty_float8_of_ints(step)),
              last = ty_phase_step_cosine(ty_float8_of_ints(step + 1));
    return first + (last - first) * ty_float8_clamp((unit - low) / (high - low), 0, 1);
}

/* The density of those cosines, over a uniform one. */
TY_INLINE ty_float8 ty_phase_density(const ty_phase_quantiles *own, ty_float8 mu)
{
    if (!own->histogram)
        return ty_henyey_greenstein(ty_float8_all(own->phase.eccentricity), mu);
    return ty_float8_gather(own->histogram->pdf,
                            ty_float8_truncate(ty_phase_place(mu) * (TY_PHASE_STEPS * 0.999999f)));
}

/* The phase function, scaled to a mean of 1. */
TY_INLINE ty_vec8 ty_phase_normalised(const ty_phase_quantiles *own, ty_float8 mu)
{
    ty_vec8 value;
    ty_phase_at(&own->phase, mu, value.at);
    return own->histogram ? ty_vec8_mul(value, ty_vec8_color(own->histogram->scale)) : value;
}

#endif
