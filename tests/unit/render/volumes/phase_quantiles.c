/* Sampling of phase functions, against quadrature. */
#include "../stream/stream_rig.h"

#include "render/volumes/phase_quantiles.h"

enum { SAMPLES = 80000 };

/* Weighted by the phase function over their density, the samples have its mean and mean cosine. */
static void samples_follow_the_density_that_is_stated(void **state)
{
    (void)state;
    const ty_phase phases[] = {
        {.kind = TY_PHASE_ISOTROPIC},
        {.kind = TY_PHASE_RAYLEIGH},
        {.kind = TY_PHASE_MIE_MURKY},
        {TY_PHASE_HENYEY_GREENSTEIN, .eccentricity = 0.9f},
        {TY_PHASE_HENYEY_GREENSTEIN, .eccentricity = -0.4f},
        {TY_PHASE_CORNETTE_SHANKS, .eccentricity = 0.76f},
    };
    ty_error_context errors = {0};
    ty_arena arena = {.errors = &errors};
    ty_known_quantiles known = {0};
    for (const ty_phase *phase = phases; phase < phases + TY_COUNT(phases); phase++) {
        ty_phase_quantiles quantiles = ty_phase_quantiles_for(&arena, &known, phase);
        double mean = 0, cosine = 0;
        for (int i = 0; i < SAMPLES; i += TY_LANES) {
            ty_float8 mu = ty_phase_quantile(
                &quantiles, ((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} + ((float)i + 0.5f)) / SAMPLES);
            ty_float8 weights =
                ty_phase_normalised(&quantiles, mu).at[1] / ty_phase_density(&quantiles, mu);
            mean += ty_float8_sum(weights) / SAMPLES;
            cosine += ty_float8_sum(weights * mu) / SAMPLES;
        }
        assert_within(mean, 1, TY_DEFAULT_TOLERANCE / 4);
        assert_within(cosine, ty_phase_mean_cosine(phase), TY_DEFAULT_TOLERANCE / 4);
    }
    ty_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_follow_the_density_that_is_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
