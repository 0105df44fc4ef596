/* The quadrature rules of a panel, each with eight nodes on [0, 1].
 *
 * Gauss-Legendre quadrature suits smooth media. Its samples define a polynomial of degree 7, whose
 * partial integrals give the optical depth at each node and the integral over a lit interval, and
 * whose highest Legendre coefficients estimate the error. Noise fits no such polynomial, so it gets
 * the midpoint rule, whose error also varies smoothly from ray to ray. */
#ifndef TY_MEDIUM_QUADRATURE_H
#define TY_MEDIUM_QUADRATURE_H

#include "base/nodes.h"

#include <stdbool.h>

typedef struct ty_rule {
    bool midpoint;
    double nodes[TY_LANES];
    ty_float8 places, weights; /* The nodes as floats, and weights that sum to 1. */

    /* Sample j times running[j], summed over j, is the integral from 0 to each node. */
    ty_float8 running[TY_LANES];

    /* Weights that give the coefficient of each Legendre polynomial. The midpoint rule has only the
     * last, which there measures the alternation from step to step. */
    ty_float8 modes[TY_LANES];

    /* Gauss only: weights for the antiderivative, as coefficients of the powers 1 to 8 of 2x -
     * 1. */
    ty_float8 partial[TY_LANES];
} ty_rule;

ty_rule ty_rule_gauss(void);
ty_rule ty_rule_midpoint(void);

TY_INLINE void ty_rule_place(const ty_rule *rule, const ty_ray *ray, ty_range panel,
                             ty_nodes *nodes)
{
    ty_vec3 start = ty_ray_at(ray, panel.low);
    ty_vec3 run = ty_scale(ray->direction, panel.high - panel.low);
    TY_VECTORISE
    for (int i = 0; i < TY_LANES; i++) {
        nodes->x[i] = start.x + run.x * rule->nodes[i];
        nodes->y[i] = start.y + run.y * rule->nodes[i];
        nodes->z[i] = start.z + run.z * rule->nodes[i];
    }
}

TY_INLINE float ty_rule_mean(const ty_rule *rule, ty_float8 samples)
{
    return ty_float8_sum(samples * rule->weights);
}

TY_INLINE ty_float8 ty_rule_running(const ty_rule *rule, ty_float8 samples)
{
    ty_float8 even = {0}, odd = {0};
#pragma GCC unroll 4
    for (int j = 0; j < TY_LANES; j += 2) {
        even += samples[j] * rule->running[j];
        odd += samples[j + 1] * rule->running[j + 1];
    }
    return even + odd;
}

/* Weights for the integral over a part of [0, 1]. */
TY_INLINE ty_float8 ty_rule_part(const ty_rule *rule, float from, float to)
{
    if (rule->midpoint) {
        ty_float8 starts = rule->places - 0.5f / TY_LANES;
        return ty_float8_clamp(to - starts, 0, 1.f / TY_LANES) -
               ty_float8_clamp(from - starts, 0, 1.f / TY_LANES);
    }
    ty_float8 low = {0}, high = {0};
#pragma GCC unroll 8
    for (int power = TY_LANES - 1; power >= 0; power--) {
        low = (low + rule->partial[power]) * (2 * from - 1);
        high = (high + rule->partial[power]) * (2 * to - 1);
    }
    return high - low;
}

/* The inclusive prefix sum of the lanes. */
TY_INLINE ty_float8 ty_running_sum(ty_float8 a)
{
    a += (ty_float8){0, a[0], a[1], a[2], 0, a[4], a[5], a[6]};
    a += (ty_float8){0, 0, a[0], a[1], 0, 0, a[4], a[5]};
    return a + (ty_float8){0, 0, 0, 0, a[3], a[3], a[3], a[3]};
}

/* Estimates the error of the mean from the four highest Legendre coefficients. The lower two of
 * them are scaled by `earlier_weight`. */
TY_INLINE float ty_rule_weighted_error(const ty_rule *rule, ty_float8 samples, float earlier_weight)
{
    const ty_float8 *last = &rule->modes[TY_LANES - 4];
    ty_float8 modes =
        ty_float8_sums(samples * last[0], samples * last[1], samples * last[2], samples * last[3]);
    modes *= (ty_float8){earlier_weight, earlier_weight, 0.1f, 0.1f};
    return sqrtf(ty_float8_sum(modes * modes));
}

/* Estimates the error of the mean. If a function is undersampled, the coefficients that the nodes
 * miss are about as large as the two highest that they resolve. The two below those count a little,
 * in case the highest vanish by chance. */
TY_INLINE float ty_rule_error(const ty_rule *rule, ty_float8 samples)
{
    return ty_rule_weighted_error(rule, samples, 0.008f);
}

/* A more cautious estimate, for high-frequency shadows. There, two coefficients vanish by chance
 * often enough to leave blotches. */
TY_INLINE float ty_rule_cautious_error(const ty_rule *rule, ty_float8 samples)
{
    return ty_rule_weighted_error(rule, samples, 0.1f);
}

/* Gauss only: the polynomial through the samples, at x. */
double ty_rule_interpolate(const ty_rule *rule, const ty_float8 *samples, double x);

#endif
