#include "render/sampling/phase_sampler.h"

/* Step i holds the cosines from cosines[i] down to the next. They are evenly spaced in
 * ty_phase_place(). */
typedef struct ty_phase_cdf {
    double cosines[TY_PHASE_STEPS + 1];
    double cdf[3][TY_PHASE_STEPS + 1]; /* The cumulative distribution for each channel. */
    ty_rgba scale;                     /* One over the phase function's mean. */
} phase_cdf;

static float eccentricity_of(const ty_phase *phase)
{
    return phase->kind == TY_PHASE_ISOTROPIC ? 0 : phase->eccentricity;
}

static bool is_exact(const ty_phase *phase)
{
    return phase->kind == TY_PHASE_ISOTROPIC || phase->kind == TY_PHASE_HENYEY_GREENSTEIN;
}

static float henyey_greenstein(double g, double mu)
{
    float base = (float)ty_max((1 - g) * (1 - g) + 2 * g * (1 - mu), 1e-12);
    return (float)(1 - g * g) / (base * sqrtf(base));
}

ty_rgba ty_phase_rgba(const ty_phase *phase, double mu)
{
    if (is_exact(phase))
        return ty_rgba_all(henyey_greenstein(eccentricity_of(phase), mu));
    ty_float8 values[3];
    ty_phase_at(phase, ty_float8_all((float)mu), values);
    return (ty_rgba){values[0][0], values[1][0], values[2][0]};
}

static double cosine_at(double place)
{
    double ahead = 1 - 2 * place;
    return ahead * sqrt(2 - ahead * ahead);
}

static const phase_cdf *tabulate(ty_arena *arena, const ty_phase *phase)
{
    phase_cdf *table = TY_NEW(arena, phase_cdf);
    double means[3] = {0};
    table->cosines[0] = 1;
    for (int i = 0; i < TY_PHASE_STEPS; i++) {
        table->cosines[i + 1] = cosine_at((i + 1.0) / TY_PHASE_STEPS);
        double width = table->cosines[i] - table->cosines[i + 1];
        ty_float8 mu, values[3];
        for (int k = 0; k < TY_LANES; k++)
            mu[k] = (float)(table->cosines[i] - width * (k + 0.5) / TY_LANES);
        ty_phase_at(phase, mu, values);
        for (int c = 0; c < 3; c++) {
            means[c] += ty_float8_sum(values[c]) / TY_LANES * width / 2;
            table->cdf[c][i + 1] =
                table->cdf[c][i] + ty_float8_sum(ty_float8_abs(values[c])) * width;
        }
    }
    for (int c = 0; c < 3; c++) {
        table->scale[c] = (float)(1 / means[c]);
        for (int i = 1; i <= TY_PHASE_STEPS; i++)
            table->cdf[c][i] /= table->cdf[c][TY_PHASE_STEPS];
    }
    return table;
}

/* Only the latest few are searched. */
ty_phase_sampler ty_phase_sampler_for(ty_arena *arena, ty_phase_samplers *known,
                                      const ty_phase *phase)
{
    const size_t remembered = 16;
    for (size_t i = 0; i < known->count && i < remembered; i++) {
        const ty_phase_sampler *sampler = &known->items[known->count - 1 - i];
        if (sampler->phase.kind == phase->kind && sampler->phase.table == phase->table &&
            sampler->phase.eccentricity == phase->eccentricity)
            return *sampler;
    }
    ty_phase_sampler sampler = {*phase, is_exact(phase) ? NULL : tabulate(arena, phase),
                                ty_rgba_peak(ty_phase_rgba(phase, 1))};
    TY_PUSH(arena, *known) = sampler;
    return sampler;
}

static double exact_cosine(double g, double unit)
{
    if (fabs(g) < 1e-6)
        return 1 - 2 * unit;
    double root = (1 - g * g) / (1 + g - 2 * g * unit);
    return (1 + g * g - root * root) / (2 * g);
}

/* The mixture's cumulative distribution at `step`, times the norm of the weight. */
static double mixture_cdf(const phase_cdf *table, int step, ty_rgba weight)
{
    return fabsf(weight[0]) * table->cdf[0][step] + fabsf(weight[1]) * table->cdf[1][step] +
           fabsf(weight[2]) * table->cdf[2][step];
}

static double tabulated_cosine(const phase_cdf *table, ty_rgba weight, double unit)
{
    double target = unit * mixture_cdf(table, TY_PHASE_STEPS, weight);
    int step = 0;
    for (int stride = TY_PHASE_STEPS / 2; stride > 0; stride /= 2)
        step += mixture_cdf(table, step + stride, weight) <= target ? stride : 0;
    double low = mixture_cdf(table, step, weight), high = mixture_cdf(table, step + 1, weight);
    return ty_lerp(table->cosines[step], table->cosines[step + 1], (target - low) / (high - low));
}

ty_vec3 ty_phase_sample(const ty_phase_sampler *sampler, ty_vec3 axis, ty_rgba weight,
                        const double unit[2])
{
    double mu = sampler->table ? tabulated_cosine(sampler->table, weight, unit[0])
                               : exact_cosine(eccentricity_of(&sampler->phase), unit[0]);
    return ty_direction_about(axis, ty_clamp(mu, -1, 1), unit[1]);
}

float ty_phase_pdf(const ty_phase_sampler *sampler, double mu, ty_rgba weight)
{
    const phase_cdf *table = sampler->table;
    if (!table)
        return henyey_greenstein(eccentricity_of(&sampler->phase), mu);
    double half = ty_clamp(mu / 2, -0.5, 0.5);
    double place = (1 + sqrt(0.5 - half) - sqrt(0.5 + half)) / 2;
    int step = (int)ty_clamp(place * TY_PHASE_STEPS, 0, TY_PHASE_STEPS - 1);
    double probability = mixture_cdf(table, step + 1, weight) - mixture_cdf(table, step, weight);
    return (float)(2 * probability /
                   (ty_rgba_norm(weight) * (table->cosines[step] - table->cosines[step + 1])));
}

ty_rgba ty_phase_value(const ty_phase_sampler *sampler, double mu)
{
    ty_rgba value = ty_phase_rgba(&sampler->phase, mu);
    return sampler->table ? value * sampler->table->scale : value;
}
