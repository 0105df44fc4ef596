#include "medium/quadrature.h"

/* The positive roots of the eighth Legendre polynomial. */
static const double roots[TY_LANES / 2] = {0.1834346424956498, 0.5255324099163290,
                                           0.7966664774136267, 0.9602898564975363};

/* P0 to P8 at x, by Bonnet's recursion. */
static void legendre(double x, double values[TY_LANES + 1])
{
    values[0] = 1;
    values[1] = x;
    for (int n = 2; n <= TY_LANES; n++)
        values[n] = ((2 * n - 1) * x * values[n - 1] - (n - 1) * values[n - 2]) / n;
}

/* The coefficients of the Lagrange basis polynomial of one node on [-1, 1]. */
static void lagrange(const double nodes[TY_LANES], int own, double powers[TY_LANES])
{
    for (int power = 0; power < TY_LANES; power++)
        powers[power] = power == 0;
    for (int other = 0; other < TY_LANES; other++) {
        if (other == own)
            continue;
        for (int power = TY_LANES - 1; power >= 0; power--)
            powers[power] = ((power > 0 ? powers[power - 1] : 0) - nodes[other] * powers[power]) /
                            (nodes[own] - nodes[other]);
    }
}

static void find_running_weights(ty_rule *rule)
{
    for (int i = 0; i < TY_LANES; i++) {
        ty_float8 weights = ty_rule_part(rule, 0, rule->places[i]);
        for (int j = 0; j < TY_LANES; j++)
            rule->running[j][i] = weights[j];
    }
}

ty_rule ty_rule_midpoint(void)
{
    /* The alternating weights are tapered, so that they give 0 for any parabola. */
    ty_rule rule = {.midpoint = true,
                    .modes[TY_LANES - 1] = (ty_float8){1, -4, 7, -8, 8, -7, 4, -1} / 16};
    for (int i = 0; i < TY_LANES; i++) {
        rule.nodes[i] = (i + 0.5) / TY_LANES;
        rule.places[i] = (float)rule.nodes[i];
        rule.weights[i] = 1.f / TY_LANES;
    }
    find_running_weights(&rule);
    return rule;
}

ty_rule ty_rule_gauss(void)
{
    ty_rule rule = {.midpoint = false};
    double centred[TY_LANES];
    for (int i = 0; i < TY_LANES / 2; i++) {
        centred[TY_LANES / 2 + i] = roots[i];
        centred[TY_LANES / 2 - 1 - i] = -roots[i];
    }
    for (int j = 0; j < TY_LANES; j++) {
        double x = centred[j], values[TY_LANES + 1], powers[TY_LANES];
        legendre(x, values);
        lagrange(centred, j, powers);
        double weight = (1 - x * x) / pow(TY_LANES * values[TY_LANES - 1], 2);
        rule.nodes[j] = (x + 1) / 2;
        rule.places[j] = (float)rule.nodes[j];
        rule.weights[j] = (float)weight;
        for (int n = 0; n < TY_LANES; n++) {
            rule.modes[n][j] = (float)((2 * n + 1) * weight * values[n]);
            rule.partial[n][j] = (float)(powers[n] / (n + 1) / 2);
        }
    }
    find_running_weights(&rule);
    return rule;
}

double ty_rule_interpolate(const ty_rule *rule, const ty_float8 *samples, double x)
{
    double values[TY_LANES + 1];
    legendre(2 * x - 1, values);
    ty_float8 weights = {0};
    for (int n = 0; n < TY_LANES; n++)
        weights += rule->modes[n] * (float)values[n];
    return ty_float8_sum(weights * *samples);
}
