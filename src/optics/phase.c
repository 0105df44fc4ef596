#include "optics/phase.h"

float ty_phase_peak(const ty_phase *phase)
{
    ty_float8 ends[3];
    ty_phase_at(phase, (ty_float8){-1, 1}, ends);
    return fmaxf(ends[1][0], ends[1][1]);
}

float ty_phase_mean(const ty_phase *phase)
{
    float side = ty_phase_formula(phase, ty_float8_all(-1))[0];
    return phase->kind == TY_PHASE_MIE_HAZY    ? side * (1 + 9 / 9.f)
           : phase->kind == TY_PHASE_MIE_MURKY ? side * (1 + 50 / 33.f)
           : phase->kind == TY_PHASE_RAYLEIGH  ? side * (2 / 3.f)
                                               : 1;
}

/* One less the mean of 1 - mu, which gives the forward peak no weight and so need not resolve it.
 */
static float tabulated_mean_cosine(const ty_phase *phase)
{
    const float step = (float)M_PI / TY_PHASE_STEPS;
    ty_float8 sum = {0};
    for (int first = 0; first < TY_PHASE_STEPS; first += TY_LANES) {
        ty_float8 mu, values[3];
        for (int i = 0; i < TY_LANES; i++)
            mu[i] = cosf(((float)(first + i) + 0.5f) * step);
        ty_phase_at(phase, mu, values);
        sum += values[1] * (1 - mu) * ty_float8_sqrt(1 - mu * mu);
    }
    return 1 - ty_float8_sum(sum) * step / 2;
}

static float schlick_mean_cosine(double k)
{
    return (float)(fabs(k) < 1e-3 ? 2 * k / 3 : (k - (1 - k * k) * atanh(k)) / (k * k));
}

float ty_phase_mean_cosine(const ty_phase *phase)
{
    float g = phase->eccentricity;
    switch (phase->kind) {
    case TY_PHASE_ISOTROPIC:
    case TY_PHASE_RAYLEIGH: break;
    case TY_PHASE_MIE_HAZY: return 8 / 10.f * (9 / 18.f);
    case TY_PHASE_MIE_MURKY: return 32 / 34.f * (50 / 83.f);
    case TY_PHASE_HENYEY_GREENSTEIN: return g;
    case TY_PHASE_SCHLICK: return schlick_mean_cosine(ty_schlick_k(g));
    case TY_PHASE_CORNETTE_SHANKS: return 3 * g * (4 + g * g) / (5 * (2 + g * g));
    case TY_PHASE_TABULATED: return tabulated_mean_cosine(phase);
    }
    return 0;
}
