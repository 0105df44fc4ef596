/* The lobe that stands in for a scaled phase function, against quadrature. */
#include "../../unit.h"

#include <math.h>

#include "render/volumes/wide_lobe.h"

enum { STEPS = 100000, WIDTHS = 8 };

/* The midpoint rule misplaces the cone's edge by half a step, which is 2e-4 of the narrowest. */
static const double quadrature_error = 1e-3;

/* (1 - g2) / (1 - g1) lies between 1 and 3. For Henyey and Greenstein's function it is 1 + g. */
static const float ratios[] = {1.2f, 1.5f, 1.85f, 2.3f, 2.9f};

/* The means over the sphere of a function times 1, 1 - P1 and 1 - P2. */
typedef struct moments {
    double mean, first, second;
} moments;

static void add_cosine(moments *sum, double mu, double weight)
{
    sum->mean += weight;
    sum->first += weight * (1 - mu);
    sum->second += weight * 1.5 * (1 - mu * mu);
}

static ty_wide_lobe lobe_of(float width, float ratio)
{
    return ty_wide_lobe_of(ty_float8_all(width), ratio);
}

/* The cosines are dense towards the front. */
static moments moments_of_values(ty_wide_lobe lobe)
{
    moments sum = {0};
    for (int i = 0; i < STEPS; i++) {
        double root = (i + 0.5) / STEPS, mu = 1 - 2 * root * root;
        float value = ty_wide_lobe_at(lobe, ty_float8_all((float)mu))[0];
        assert_true(value >= -1e-6f);
        add_cosine(&sum, mu, value * 2 * root / STEPS);
    }
    return sum;
}

static moments moments_of_samples(ty_wide_lobe lobe)
{
    moments sum = {0};
    float last = 1;
    for (int i = 0; i < STEPS; i++) {
        float mu = ty_wide_lobe_cosine(lobe, ty_float8_all(((float)i + 0.5f) / STEPS))[0];
        assert_true(mu >= -1 && mu <= last);
        add_cosine(&sum, mu, 1.0 / STEPS);
        last = mu;
    }
    return sum;
}

static void assert_keeps_moments(moments (*moments_of)(ty_wide_lobe))
{
    for (size_t i = 0; i < TY_COUNT(ratios); i++)
        for (int k = 1; k <= WIDTHS; k++) {
            float width = ty_wide_lobe_widest(ratios[i]) * (float)k / WIDTHS;
            moments found = moments_of(lobe_of(width, ratios[i]));
            if (!(fabs(found.mean - 1) < quadrature_error &&
                  fabs(found.first / width - 1) < quadrature_error &&
                  fabs(found.second / (width * ratios[i]) - 1) < quadrature_error))
                fail_msg("width %g, ratio %g: mean %g, 1 - g1 %g, 1 - g2 %g", width, ratios[i],
                         found.mean, found.first, found.second);
        }
}

static void its_values_keep_the_first_two_moments(void **state)
{
    (void)state;
    assert_keeps_moments(moments_of_values);
}

static void its_samples_keep_the_first_two_moments(void **state)
{
    (void)state;
    assert_keeps_moments(moments_of_samples);
}

static void a_lobe_beyond_the_widest_would_be_negative(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(ratios); i++) {
        ty_wide_lobe lobe = lobe_of(1.01f * ty_wide_lobe_widest(ratios[i]), ratios[i]);
        assert_true(lobe.even[0] < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_values_keep_the_first_two_moments),
        cmocka_unit_test(its_samples_keep_the_first_two_moments),
        cmocka_unit_test(a_lobe_beyond_the_widest_would_be_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
