/* Sample values, Russian roulette, and arithmetic on path weights. */
#ifndef TY_RENDER_SAMPLING_SAMPLING_H
#define TY_RENDER_SAMPLING_SAMPLING_H

#include "base/random.h"
#include "base/rgba.h"

/* A sum in double precision, for more terms than a float can add up. */
typedef double ty_accumulator __attribute__((vector_size(4 * sizeof(double)), aligned(8)));

static inline void ty_accumulator_add(ty_accumulator *sum, ty_rgba value)
{
    *sum += __builtin_convertvector(value, ty_accumulator);
}

static inline ty_rgba ty_accumulator_mean(const ty_accumulator *sum, int count)
{
    return __builtin_convertvector(*sum / count, ty_rgba);
}

/* The transmittance of an optical depth, by Beer's law. */
static inline ty_rgba ty_beer_transmittance(ty_rgba depth)
{
    const float most_gain = 40; /* Limits the exponent for a medium of negative extinction. */
    float red = expf((float)ty_min(-depth[0], most_gain));
    if (depth[1] == depth[0] && depth[2] == depth[0])
        return ty_rgba_all(red);
    return (ty_rgba){red, expf((float)ty_min(-depth[1], most_gain)),
                     expf((float)ty_min(-depth[2], most_gain))};
}

/* The largest magnitude among those channels of a coefficient in which a weight is not 0. */
static inline float ty_live_peak(ty_rgba coefficient, ty_rgba weight)
{
    typedef int32_t mask __attribute__((vector_size(sizeof(ty_rgba))));
    return ty_rgba_peak((ty_rgba)((mask)coefficient & (weight != 0)));
}

/* An exponentially distributed number with a mean of 1. */
static inline double ty_rng_gap(ty_rng *rng)
{
    return -logf((float)(1 - ty_rng_unit(rng)));
}

/* Russian roulette: a weight below `least` becomes that or nothing, with its mean unchanged.
 * Returns whether anything is left. */
static inline bool ty_roulette(ty_rng *rng, ty_rgba *weight, float least)
{
    float peak = ty_rgba_peak(*weight);
    if (peak >= least && peak > 0)
        return true;
    bool survives = ty_rng_unit(rng) * least < peak;
    *weight = survives ? *weight / peak * least : ty_rgba_all(0);
    return survives;
}

/* The sample values in [0, 1) for one event of a path. */
typedef struct ty_sample_vector {
    double light, turn[2], area[2], part;
} ty_sample_vector;

static inline ty_sample_vector ty_sample_vector_random(ty_rng *rng)
{
    ty_sample_vector sample;
    sample.light = ty_rng_unit(rng);
    sample.part = ty_rng_unit(rng);
    for (int i = 0; i < 2; i++) {
        sample.turn[i] = ty_rng_unit(rng);
        sample.area[i] = ty_rng_unit(rng);
    }
    return sample;
}

static inline void ty_add_modulo_one(double *unit, double step)
{
    *unit += step;
    *unit -= *unit >= 1;
}

/* Advances along a Kronecker sequence. From a random start each value is uniform, and together they
 * have low discrepancy. The steps are the fractional parts of the golden ratio and of square roots
 * of primes. */
static inline void ty_sample_vector_advance(ty_sample_vector *sample)
{
    ty_add_modulo_one(&sample->turn[0], TY_GOLDEN_RATIO);
    ty_add_modulo_one(&sample->turn[1], 0.4142135623730951);
    ty_add_modulo_one(&sample->light, 0.7320508075688772);
    ty_add_modulo_one(&sample->area[0], 0.6457513110645907);
    ty_add_modulo_one(&sample->area[1], 0.3166247903553998);
    ty_add_modulo_one(&sample->part, 0.6055512754639891);
}

#endif
