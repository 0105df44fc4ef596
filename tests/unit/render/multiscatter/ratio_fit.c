/* The fit of a ratio field, on made-up walks whose true ratio is known. */
#include "../../unit.h"

#include "render/multiscatter/ratio_field.h"
#include "render/sampling/sampling.h"

/* Odd sizes leave a ragged edge at each scale. */
enum { WIDTH = 45, HEIGHT = 27, CELLS = WIDTH * HEIGHT, WALKS = 64 };

typedef double true_ratio(int x, int y, double knot, int channel);

static double even(int x, int y, double knot, int channel)
{
    (void)x, (void)y, (void)knot;
    return 0.5 + channel;
}

static double smooth(int x, int y, double knot, int channel)
{
    return (1 + 0.5 * sin(2 * TY_PI * x / WIDTH + channel) * cos(TY_PI * y / HEIGHT)) *
           (1 + knot / TY_LANES);
}

static double stepped(int x, int y, double knot, int channel)
{
    (void)knot, (void)channel;
    return x + y / 2 < WIDTH / 2 ? 1 : 2;
}

/* Each walk's light has a standard deviation of `noise` times its mean, and a long tail. */
static ty_ratio_field walked(ty_arena *arena, true_ratio *truth, double noise)
{
    ty_ratio_field field = {WIDTH, HEIGHT, TY_NEW_ARRAY(arena, ty_ratio_sums *, HEIGHT), .prior = 1,
                            .noise_weight = 1};
    ty_rng rng = ty_rng_seed(1);
    for (int y = 0; y < HEIGHT; y++) {
        field.rows[y] = TY_NEW_ARRAY(arena, ty_ratio_sums, WIDTH);
        for (int i = 0; i < WIDTH * WALKS; i++) {
            float knot = (float)ty_rng_between(&rng, 0, TY_LANES - 1.001);
            ty_rgba model = ty_rgba_all((float)ty_rng_between(&rng, 0.2, 0.3)), found = {0};
            double luck = 1 + noise * (ty_rng_gap(&rng) - 1);
            for (int c = 0; c < 3; c++)
                found[c] = (float)(model[c] * truth(i / WALKS, y, knot, c) * luck);
            ty_ratio_sums_add(&field.rows[y][i / WALKS], knot, 1, found, model);
        }
    }
    return field;
}

static const ty_ratio_kernels *fit(ty_arena *arena, ty_ratio_field *field, ty_simd simd)
{
    const ty_ratio_kernels *kernels = TY_PICK_KERNELS(ty_ratio_kernels, simd);
    field->ratios = TY_NEW_ARRAY(arena, ty_ratio, CELLS);
    kernels->fit(field, false, arena);
    return kernels;
}

/* Root mean squares of the relative error, over the cells, knots and channels. */
typedef struct errors {
    double actual, estimated;
} errors;

static errors errors_of_fit(ty_arena *arena, true_ratio *truth, double noise)
{
    ty_ratio_field field = walked(arena, truth, noise);
    const ty_ratio_kernels *kernels = fit(arena, &field, ty_simd_best());
    errors sum = {0};
    for (int i = 0; i < CELLS; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        ty_depth_profile found;
        kernels->at(&field, x + 0.5, y + 0.5, &found);
        for (int knot = 0; knot < TY_LANES; knot++)
            for (int c = 0; c < 3; c++) {
                sum.actual += pow(found.knots[c][knot] / truth(x, y, knot, c) - 1, 2);
                sum.estimated += field.ratios[i].variance[knot];
            }
    }
    const int count = CELLS * TY_LANES * 3;
    return (errors){sqrt(sum.actual / count), sqrt(sum.estimated / count)};
}

/* The relative error of the plain mean at one knot, over a square of cells this wide. */
static double error_of_mean(double noise, int side)
{
    return noise / sqrt((double)WALKS / TY_LANES * side * side);
}

static void assert_below(double error, double limit)
{
    if (!(error <= limit))
        fail_msg("error %.5f, limit %.5f", error, limit);
}

/* The ratio hardly changes over four cells, so the fit should do as well as their mean. */
static void a_smooth_ratio_is_found_in_noise(void **state)
{
    assert_below(errors_of_fit(*state, smooth, 1).actual, error_of_mean(1, 4));
}

/* With nothing to resolve, it should do as well as the mean over a square as high as the picture.
 */
static void noise_alone_leaves_the_ratio_even(void **state)
{
    assert_below(errors_of_fit(*state, even, 1).actual, error_of_mean(1, HEIGHT));
}

/* Where the walks have little noise, it should be no worse than each cell by itself. */
static void an_edge_is_kept_when_the_walks_show_it(void **state)
{
    assert_below(errors_of_fit(*state, stepped, 0.05).actual, error_of_mean(0.05, 1));
}

/* The estimate decides when the walks end. Half the error would end them four times too soon. */
static void the_estimated_error_is_within_a_factor_of_two(void **state)
{
    errors found = errors_of_fit(*state, smooth, 1);
    assert_below(found.actual, 2 * found.estimated);
    assert_below(found.estimated, 2 * found.actual);
}

static void each_instruction_set_gives_the_same_bytes(void **state)
{
    ty_ratio_field plain = walked(*state, smooth, 1), fast = plain;
    plain.rows[HEIGHT / 2] = NULL;
    const ty_ratio_kernels *reference = fit(*state, &plain, TY_SIMD_NONE);
    for (ty_simd simd = TY_SIMD_NONE + 1; simd < TY_SIMD_COUNT; simd++) {
        if (!ty_simd_available(simd))
            continue;
        const ty_ratio_kernels *kernels = fit(*state, &fast, simd);
        assert_memory_equal(fast.ratios, plain.ratios, CELLS * sizeof *plain.ratios);
        for (int i = 0; i < CELLS; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            ty_ratio_misfit misfits[] = {reference->misfit(&plain, x, y),
                                         kernels->misfit(&fast, x, y)};
            assert_memory_equal(&misfits[0], &misfits[1], sizeof *misfits);
            ty_depth_profile profiles[2];
            reference->at(&plain, x + 0.2, y + 0.9, &profiles[0]);
            kernels->at(&fast, x + 0.2, y + 0.9, &profiles[1]);
            assert_memory_equal(&profiles[0], &profiles[1], sizeof *profiles);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_smooth_ratio_is_found_in_noise),
        ARENA_TEST(noise_alone_leaves_the_ratio_even),
        ARENA_TEST(an_edge_is_kept_when_the_walks_show_it),
        ARENA_TEST(the_estimated_error_is_within_a_factor_of_two),
        ARENA_TEST(each_instruction_set_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
