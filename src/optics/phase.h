/* Phase functions: how much light a medium turns through each angle.
 *
 * The constants are POV-Ray's. There is no 1/4 pi, so an isotropic medium has 1 everywhere. */
#ifndef TY_OPTICS_PHASE_H
#define TY_OPTICS_PHASE_H

#include "base/float8.h"

typedef enum ty_phase_kind {
    TY_PHASE_ISOTROPIC,
    TY_PHASE_MIE_HAZY,
    TY_PHASE_MIE_MURKY,
    TY_PHASE_RAYLEIGH,
    TY_PHASE_HENYEY_GREENSTEIN,
    TY_PHASE_SCHLICK,
    TY_PHASE_CORNETTE_SHANKS,
    TY_PHASE_TABULATED,
} ty_phase_kind;

enum { TY_PHASE_STEPS = 1024 };

/* Each channel at even steps of ty_phase_place(), with straight lines between. Its mean is 1. */
typedef struct ty_phase_table {
    float values[3][TY_PHASE_STEPS + 1];
} ty_phase_table;

typedef struct ty_phase {
    ty_phase_kind kind;
    float eccentricity;
    const ty_phase_table *table;
} ty_phase;

/* Runs from 0 forwards to 1 backwards, nearly evenly in the angle. */
TY_INLINE ty_float8 ty_phase_place(ty_float8 mu)
{
    ty_float8 half = ty_float8_clamp(0.5f * mu, -0.5f, 0.5f);
    return 0.5f * (1 + ty_float8_sqrt(0.5f - half) - ty_float8_sqrt(0.5f + half));
}

TY_INLINE ty_float8 ty_henyey_greenstein(ty_float8 g, ty_float8 mu)
{
    ty_float8 base = ty_float8_max((1 - g) * (1 - g) + 2 * g * (1 - mu), ty_float8_all(1e-12f));
    return (1 - g * g) / (base * ty_float8_sqrt(base));
}

/* Schlick's parameter for an eccentricity. His fit passes 1 at 0.938, and is held short of that. */
TY_INLINE float ty_schlick_k(float g)
{
    return copysignf(fminf(fabsf(1.55f * g - 0.55f * g * g * g), 0.999f), g);
}

TY_INLINE ty_float8 ty_phase_formula(const ty_phase *phase, ty_float8 mu)
{
    float g = phase->eccentricity;
    ty_float8 lobe = 0.5f + 0.5f * mu;
    switch (phase->kind) {
    case TY_PHASE_ISOTROPIC:
    case TY_PHASE_TABULATED: break;
    case TY_PHASE_MIE_HAZY:
        for (int squarings = 0; squarings < 3; squarings++)
            lobe *= lobe;
        return 0.576655375f * (1 + 9 * lobe);
    case TY_PHASE_MIE_MURKY:
        for (int squarings = 0; squarings < 5; squarings++)
            lobe *= lobe;
        return 0.495714547f * (1 + 50 * lobe);
    case TY_PHASE_RAYLEIGH: return 0.799372013f * (1 + mu * mu);
    case TY_PHASE_HENYEY_GREENSTEIN: return ty_henyey_greenstein(ty_float8_all(g), mu);
    case TY_PHASE_SCHLICK: {
        float k = ty_schlick_k(g);
        return (1 - k * k) / ((1 - k * mu) * (1 - k * mu));
    }
    case TY_PHASE_CORNETTE_SHANKS:
        return ty_henyey_greenstein(ty_float8_all(g), mu) * (1 + mu * mu) * (1.5f / (2 + g * g));
    }
    return ty_float8_all(1);
}

/* Stores each channel. `mu` is the cosine of the scattering angle: 1 when looking at the light. */
TY_INLINE void ty_phase_at(const ty_phase *phase, ty_float8 mu, ty_float8 values[3])
{
    if (phase->kind != TY_PHASE_TABULATED) {
        values[0] = values[1] = values[2] = ty_phase_formula(phase, mu);
        return;
    }
    ty_float8 part = ty_phase_place(mu) * (TY_PHASE_STEPS * 0.999999f);
    ty_int32x8 step = ty_float8_split(&part);
    for (int c = 0; c < 3; c++)
        values[c] = ty_float8_between(phase->table->values[c], step, part, TY_LANES);
}

/* The largest value straight ahead or straight back. */
float ty_phase_peak(const ty_phase *phase);

/* The mean over all directions: 1, but for POV-Ray's types 2 to 4. */
float ty_phase_mean(const ty_phase *phase);

/* The mean cosine of the scattering angle, in green. */
float ty_phase_mean_cosine(const ty_phase *phase);

#endif
