/* Random choices, and arithmetic on the weights that make up for them. */
#ifndef TY_RENDER_PATH_SAMPLING_H
#define TY_RENDER_PATH_SAMPLING_H

#include "base/random.h"
#include "base/rgba.h"

/* For sums of more terms than a float can count. */
typedef double ty_accumulator __attribute__((vector_size(4 * sizeof(double)), aligned(8)));

static inline void ty_accumulator_add(ty_accumulator *tally, ty_rgba tone)
{
    *tally += __builtin_convertvector(tone, ty_accumulator);
}

static inline ty_rgba ty_accumulator_mean(const ty_accumulator *tally, int count)
{
    return __builtin_convertvector(*tally / count, ty_rgba);
}

/* What is left after an optical depth. */
static inline ty_rgba ty_depth_passes(ty_rgba depth)
{
    const float most_gain = 40; /* Of a negative medium. */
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

/* The gap between two events that come once in a unit on average. */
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

/* The numbers in [0, 1) that decide one event of a path. */
typedef struct ty_sample_vector {
    double light, turn[2], area[2], part;
} ty_sample_vector;

static inline ty_sample_vector ty_sample_vector_random(ty_rng *rng)
{
    ty_sample_vector draw;
    draw.light = ty_rng_unit(rng);
    draw.part = ty_rng_unit(rng);
    for (int i = 0; i < 2; i++) {
        draw.turn[i] = ty_rng_unit(rng);
        draw.area[i] = ty_rng_unit(rng);
    }
    return draw;
}

static inline void ty_rotate_unit(double *unit, double step)
{
    *unit += step;
    *unit -= *unit >= 1;
}

/* The next of a Kronecker sequence. From a random start each is uniform, and together they have low
 * discrepancy. The steps are the fractions of the golden ratio and of the roots of primes. */
static inline void ty_sample_vector_advance(ty_sample_vector *draw)
{
    ty_rotate_unit(&draw->turn[0], 0.6180339887498949);
    ty_rotate_unit(&draw->turn[1], 0.4142135623730951);
    ty_rotate_unit(&draw->light, 0.7320508075688772);
    ty_rotate_unit(&draw->area[0], 0.6457513110645907);
    ty_rotate_unit(&draw->area[1], 0.3166247903553998);
    ty_rotate_unit(&draw->part, 0.6055512754639891);
}

#endif
