/* Seeded random numbers: SplitMix64, of Steele, Lea and Flood (2014). */
#ifndef TY_BASE_RANDOM_H
#define TY_BASE_RANDOM_H

#include <stdint.h>

#include "base/box.h"

typedef struct ty_rng {
    uint64_t state;
} ty_rng;

/* The two steps of the R2 sequence of Roberts (2018). */
#define TY_R2_U 0.7548776662466927
#define TY_R2_V 0.5698402909980532

/* Scatters the bits of a key; also a hash function. */
static inline uint64_t ty_mix(uint64_t key)
{
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9u;
    key = (key ^ (key >> 27)) * 0x94d049bb133111ebu;
    return key ^ (key >> 31);
}

static inline ty_rng ty_rng_seed(uint64_t seed)
{
    return (ty_rng){ty_mix(seed)};
}

/* Uniform in [0, 1). */
static inline double ty_rng_unit(ty_rng *rng)
{
    rng->state += 0x9e3779b97f4a7c15u;
    return (double)(ty_mix(rng->state) >> 11) * 0x1p-53;
}

static inline double ty_rng_between(ty_rng *rng, double low, double high)
{
    return ty_lerp(low, high, ty_rng_unit(rng));
}

static inline ty_vec3 ty_rng_point(ty_rng *rng, ty_box box)
{
    ty_vec3 point;
    for (int i = 0; i < 3; i++)
        point.at[i] = ty_rng_between(rng, box.low.at[i], box.high.at[i]);
    return point;
}

static inline ty_vec3 ty_rng_direction(ty_rng *rng)
{
    double z = ty_rng_between(rng, -1, 1);
    double turn = ty_rng_between(rng, 0, 2 * TY_PI), radius = sqrt(1 - z * z);
    return ty_vec(radius * cos(turn), radius * sin(turn), z);
}

#endif
