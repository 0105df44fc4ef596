/* The vector functions, the quadrature rule and the phase functions against closed forms. */
#include "direct.h"

#include "medium/projection.h"

static void exp_log_and_pow_follow_libm(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(1);
    for (int trial = 0; trial < 10000; trial++) {
        float x = (float)ty_rng_between(&rng, -59, 39), y = expf(x / 8);
        assert_true(fabs(ty_float8_exp(ty_float8_all(x))[trial % TY_LANES] / exp(x) - 1) < 1e-5);
        assert_true(fabs(ty_float8_log(ty_float8_all(y))[trial % TY_LANES] - log(y)) < 2e-6);
        assert_true(fabs(ty_float8_pow(ty_float8_all(y), 2.5f)[0] / pow(y, 2.5) - 1) < 1e-5);
    }
}

static void the_rule_is_exact_for_polynomials(void **state)
{
    (void)state;
    ty_rule rule = ty_rule_gauss();
    for (int power = 0; power < 2 * TY_LANES; power++) {
        ty_float8 samples;
        for (int i = 0; i < TY_LANES; i++)
            samples[i] = powf(rule.places[i], (float)power);
        assert_true(fabs(ty_rule_mean(&rule, samples) - 1.0 / (power + 1)) < 1e-6);
        if (power >= TY_LANES)
            continue;
        double part = (pow(0.9, power + 1) - pow(0.2, power + 1)) / (power + 1);
        assert_true(fabs(ty_float8_sum(samples * ty_rule_part(&rule, 0.2f, 0.9f)) - part) < 1e-5);
        assert_true(fabs(ty_rule_interpolate(&rule, &samples, 0.3) - pow(0.3, power)) < 1e-5);
        ty_float8 running = ty_rule_running(&rule, samples);
        for (int i = 0; i < TY_LANES; i++)
            assert_true(fabs(running[i] - pow(rule.nodes[i], power + 1) / (power + 1)) < 1e-5);
        assert_int_equal(ty_rule_error(&rule, samples) > 1e-5, power >= TY_LANES - 4);
    }
}

/* The part holds 1 + x. Gauss panels keep its first moment too, and steps keep it to half a step.
 */
static void projection_keeps_the_integral_of_a_part(void **state)
{
    (void)state;
    const ty_rule gauss = ty_rule_gauss(), midpoint = ty_rule_midpoint();
    ty_rng rng = ty_rng_seed(2);
    for (int trial = 0; trial < 1000; trial++) {
        const ty_rule *rule = trial % 2 ? &gauss : &midpoint;
        double from = ty_rng_between(&rng, 0, 0.99), to = ty_rng_between(&rng, from + 0.001, 1);
        ty_float8 samples = 1 + (float)from + (float)(to - from) * rule->places;
        ty_float8 projected = ty_project(rule, rule, samples, (float)from, (float)to);
        double squares = (to * to - from * from) / 2, integral = to - from + squares;
        assert_float_equal(ty_rule_mean(rule, projected), integral, 1e-5);
        assert_float_equal(ty_rule_mean(rule, projected * rule->places),
                           squares + (pow(to, 3) - pow(from, 3)) / 3,
                           rule->midpoint ? integral / TY_LANES / 2 : 1e-5);
    }
}

/* The means and mean cosines were measured on POV-Ray 3.7. */
static void phase_functions_have_their_moments(void **state)
{
    (void)state;
    static const struct {
        ty_phase phase;
        double mean, cosine;
    } rows[] = {
        {{TY_PHASE_ISOTROPIC, 0, NULL}, 1, 0},
        {{TY_PHASE_MIE_HAZY, 0, NULL}, 1.1533, 0.400},
        {{TY_PHASE_MIE_MURKY, 0, NULL}, 1.2468, 0.567},
        {{TY_PHASE_RAYLEIGH, 0, NULL}, 1.0658, 0},
        {{TY_PHASE_HENYEY_GREENSTEIN, 0.7f, NULL}, 1, 0.7},
        {{TY_PHASE_HENYEY_GREENSTEIN, -0.3f, NULL}, 1, -0.3},
        {{TY_PHASE_SCHLICK, 0.5f, NULL}, 1, 0.5316},
        {{TY_PHASE_CORNETTE_SHANKS, 0.6f, NULL}, 1, 0.6651},
    };
    const int steps = 20000;
    for (size_t i = 0; i < TY_COUNT(rows); i++) {
        double mean = 0, moment = 0;
        for (int k = 0; k < steps; k++) {
            float mu = (float)(2 * (k + 0.5) / steps - 1),
                  value = ty_phase_formula(&rows[i].phase, ty_float8_all(mu))[0];
            assert_true(value <= ty_phase_peak(&rows[i].phase));
            mean += (double)value / steps;
            moment += (double)value * mu / steps;
        }
        assert_true(fabs(mean - rows[i].mean) < 1e-4);
        assert_true(fabs(moment / mean - rows[i].cosine) < 1e-3);
        assert_true(fabs(mean - ty_phase_mean(&rows[i].phase)) < 1e-4);
        assert_true(fabs(moment / mean - ty_phase_mean_cosine(&rows[i].phase)) < 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_log_and_pow_follow_libm),
        cmocka_unit_test(the_rule_is_exact_for_polynomials),
        cmocka_unit_test(projection_keeps_the_integral_of_a_part),
        cmocka_unit_test(phase_functions_have_their_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
