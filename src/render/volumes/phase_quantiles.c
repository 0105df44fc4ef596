#include "render/volumes/phase_quantiles.h"

static double cosine_at(double step)
{
    double ahead = 1 - 2 * step / TY_PHASE_STEPS;
    return ahead * sqrt(2 - ahead * ahead);
}

static const ty_phase_histogram *histogram_of(ty_arena *arena, const ty_phase *phase)
{
    const ty_float8 places = ((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} + 0.5f) / TY_LANES;
    ty_phase_histogram *own = TY_NEW(arena, ty_phase_histogram);
    double means[3] = {0}, total = 0;
    for (int i = 0; i < TY_PHASE_STEPS; i++) {
        double front = cosine_at(i), share = (front - cosine_at(i + 1)) / 2;
        ty_vec8 values;
        ty_phase_at(phase, (float)front - (float)(2 * share) * places, values.at);
        for (int c = 0; c < 3; c++)
            means[c] += ty_float8_sum(values.at[c]) / TY_LANES * share;
        own->pdf[i] = ty_float8_sum(ty_vec8_norm(values)) + 1e-6f;
        own->cdf[i + 1] = (float)(total += own->pdf[i] * share);
    }
    for (int i = 0; i < TY_PHASE_STEPS; i++) {
        own->pdf[i] /= (float)total;
        own->cdf[i + 1] /= (float)total;
    }
    for (int i = 0, step = 0; i < TY_PHASE_GUIDES; i++) {
        while (own->cdf[step + 1] <= (float)i / TY_PHASE_GUIDES)
            step++;
        own->guides[i] = (uint16_t)step;
    }
    own->scale = (ty_rgba){(float)(1 / means[0]), (float)(1 / means[1]), (float)(1 / means[2])};
    return own;
}

/* Only the latest few are searched. */
ty_phase_quantiles ty_phase_quantiles_for(ty_arena *arena, ty_known_quantiles *known,
                                          const ty_phase *phase)
{
    if (phase->kind == TY_PHASE_ISOTROPIC)
        return (ty_phase_quantiles){.peak = 1};
    const size_t remembered = 16;
    for (size_t i = 0; i < known->count && i < remembered; i++) {
        const ty_phase_quantiles *own = &known->items[known->count - 1 - i];
        if (own->phase.kind == phase->kind && own->phase.table == phase->table &&
            own->phase.eccentricity == phase->eccentricity)
            return *own;
    }
    ty_vec8 ahead;
    ty_phase_at(phase, ty_float8_all(1), ahead.at);
    ty_phase_quantiles own = {
        *phase, phase->kind == TY_PHASE_HENYEY_GREENSTEIN ? NULL : histogram_of(arena, phase),
        ty_vec8_peak(ahead)[0]};
    return TY_PUSH(arena, *known) = own;
}
