/* The quadrature rules of a panel: eight nodes on [0, 1].
 *
 * Gauss-Legendre nodes fix a polynomial of degree 7. Its integral is the panel's; its partial
 * integrals give the optical depth at each node and the share of a shaft; its last coefficients,
 * the error. That suits smooth media. Noise has no polynomial to find, and is best served by the
 * midpoints of eight even steps, whose error also changes gently from ray to ray. */
#ifndef TY_MEDIUM_QUADRATURE_H
#define TY_MEDIUM_QUADRATURE_H

#include <stdbool.h>

#include "base/float8.h"
#include "base/vector.h"

typedef struct ty_rule {
    bool even;
    double nodes[TY_LANES];
    ty_float8 places, weights; /* The nodes again, and what each counts in the mean. */

    /* Sample j times running[j], summed over j, is the integral from 0 to each node. */
    ty_float8 running[TY_LANES];

    /* Weights that give the coefficient of each Legendre polynomial. Even steps have only the
     * last, which there measures the ripple from step to step. */
    ty_float8 modes[TY_LANES];

    /* Gauss only: weights for the integral up to x, as a polynomial in 2x - 1 without its constant.
     */
    ty_float8 partial[TY_LANES];
} ty_rule;

ty_rule ty_rule_gauss(void);
ty_rule ty_rule_midpoint(void);

/* The nodes of a panel in space. */
typedef struct ty_nodes {
    double x[TY_LANES], y[TY_LANES], z[TY_LANES];
} ty_nodes;

TY_INLINE void ty_nodes_set(ty_nodes *nodes, int i, ty_vec3 value)
{
    nodes->x[i] = value.x;
    nodes->y[i] = value.y;
    nodes->z[i] = value.z;
}

TY_INLINE ty_vec3 ty_nodes_get(const ty_nodes *nodes, int i)
{
    return ty_vec(nodes->x[i], nodes->y[i], nodes->z[i]);
}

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
    if (rule->even) {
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

/* The last four modes' likely part in the error of the mean; `earlier` weighs the first two. */
TY_INLINE float ty_rule_roughness(const ty_rule *rule, ty_float8 samples, float earlier)
{
    const ty_float8 *last = &rule->modes[TY_LANES - 4];
    ty_float8 modes =
        ty_float8_sums(samples * last[0], samples * last[1], samples * last[2], samples * last[3]);
    modes *= (ty_float8){earlier, earlier, 0.1f, 0.1f};
    return sqrtf(ty_float8_sum(modes * modes));
}

/* The likely error of the mean. Where a function is too rough for the nodes, the modes that they
 * miss are about as strong as the last two that they see. The two before count a little, in case
 * those vanish by chance. */
TY_INLINE float ty_rule_error(const ty_rule *rule, ty_float8 samples)
{
    return ty_rule_roughness(rule, samples, 0.008f);
}

/* The same under a noisy shadow, where two modes vanish by chance often enough to leave blotches.
 */
TY_INLINE float ty_rule_dappled_doubt(const ty_rule *rule, ty_float8 samples)
{
    return ty_rule_roughness(rule, samples, 0.1f);
}

/* Gauss only: the polynomial through the samples, at x. */
double ty_rule_interpolate(const ty_rule *rule, const ty_float8 *samples, double x);

#endif
