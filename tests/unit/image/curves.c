/* Transfer curves, and the tables that stand in for them. */
#include "../unit.h"

#include "base/random.h"
#include "image/quantizer.h"
#include "image/tone_map.h"

static const ty_transfer curves[] = {
    {TY_TRANSFER_NONE, 0},    {TY_TRANSFER_SRGB, 0},    {TY_TRANSFER_POWER, 1},
    {TY_TRANSFER_POWER, 2.2}, {TY_TRANSFER_POWER, 0.3},
};

static void srgb_has_its_published_values(void **state)
{
    (void)state;
    assert_float_equal(ty_transfer_decode(ty_transfer_srgb(), 0.5), 0.214041, 1e-6);
    assert_float_equal(ty_transfer_encode(ty_transfer_srgb(), 0.18), 0.461356, 1e-6);
    assert_float_equal(ty_transfer_encode(ty_transfer_srgb(), 0.001), 0.01292, 1e-8);
}

static void encoding_undoes_decoding(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(curves); i++)
        for (int step = 0; step <= 200; step++) {
            double number = step / 100.0, light = ty_transfer_decode(curves[i], number);
            assert_true(fabs(ty_transfer_encode(curves[i], light) - number) < 1e-12);
        }
}

static void check_value(const ty_quantizer *table, ty_transfer from, ty_transfer to, unsigned max,
                        float value)
{
    double scaled = ty_clamp(ty_transfer_convert(from, to, value), 0, 1) * max;
    uint8_t bytes[3] = {0};
    if (max == UINT8_MAX)
        ty_quantize_8(table, (ty_quad){0.5f, 1, value}, 3, bytes);
    unsigned code = max == UINT8_MAX ? bytes[2] : ty_quantize_16(table, value);
    if (fabs(code - scaled) > 0.5 + 1e-9) /* An exact half may fall either way. */
        fail_msg("%.9g gives %u of %u, not %.9f", value, code, max, scaled);
}

static void check_table(ty_arena *arena, ty_transfer from, ty_transfer to, unsigned max)
{
    const ty_quantizer *table = ty_quantizer_create(arena, from, to, max);
    const float odd[] = {0, -0.0f, -1, 1, 1.5f, 1e-40f, 0x1p-24f, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < TY_COUNT(odd); i++)
        check_value(table, from, to, max, odd[i]);
    for (unsigned code = 1; code <= max; code += 1 + code / 256) {
        check_value(table, from, to, max, table->least[code]);
        check_value(table, from, to, max, nextafterf(table->least[code], 0));
    }
    ty_rng rng = ty_rng_seed(max);
    for (int trial = 0; trial < 5000; trial++)
        check_value(table, from, to, max, (float)pow(ty_rng_unit(&rng), 1 + trial % 8));
}

static void tables_round_as_the_formula_does(void **state)
{
    for (size_t from = 0; from < TY_COUNT(curves); from++)
        for (size_t to = 0; to < TY_COUNT(curves); to++) {
            check_table(*state, curves[from], curves[to], UINT8_MAX);
            check_table(*state, curves[from], curves[to], UINT16_MAX);
        }
}

static void tone_maps_keep_greys_grey_and_in_order(void **state)
{
    (void)state;
    for (ty_tone_map map = TY_TONE_MAP_AGX; map <= TY_TONE_MAP_LANDSCAPE; map++) {
        ty_transfer linear = ty_transfer_power(1);
        float last = 0;
        for (int stop = -14; stop < 140; stop++) {
            ty_rgb shown = ty_tone_map_apply(map, linear, ty_rgb_all(exp2f((float)stop)));
            assert_true(shown.g >= last && shown.g <= 1);
            assert_float_equal(shown.r, shown.b, 1e-3);
            last = shown.g;
        }
        assert_true(last > 0.99);
        assert_float_equal(ty_tone_map_apply(map, linear, ty_rgb_all(-1)).g, 0, 0);
        float middle = ty_tone_map_apply(map, linear, ty_rgb_all(0.18f)).g;
        assert_float_equal(middle, 0.18, 0.04);
        assert_float_equal(ty_tone_map_apply(map, ty_transfer_power(2), ty_rgb_all(sqrtf(0.18f))).g,
                           sqrtf(middle), 1e-5);
    }
}

static void tone_maps_shrink_changes_above_their_knee(void **state)
{
    (void)state;
    for (ty_tone_map map = TY_TONE_MAP_AGX; map <= TY_TONE_MAP_LANDSCAPE; map++)
        for (int step = 0; step < 30; step++) {
            ty_transfer root = ty_transfer_power(2);
            float knee = ty_tone_map_knee(map), light = knee * exp2f((float)step / 3);
            float low = sqrtf(light), high = 1.02f * low;
            float change = ty_tone_map_apply(map, root, ty_rgb_all(high)).g -
                           ty_tone_map_apply(map, root, ty_rgb_all(low)).g;
            assert_true(change <= (high - low) * knee / light);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(srgb_has_its_published_values),
        cmocka_unit_test(encoding_undoes_decoding),
        ARENA_TEST(tables_round_as_the_formula_does),
        cmocka_unit_test(tone_maps_keep_greys_grey_and_in_order),
        cmocka_unit_test(tone_maps_shrink_changes_above_their_knee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
