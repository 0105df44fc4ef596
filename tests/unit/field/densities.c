/* Products of densities, and what analysis finds in them. */
#include "support.h"

#include "grid/grid.h"

#define EARTH 6378000.0
#define DENSITIES(...) \
    (const ty_pigment *[]){__VA_ARGS__}, TY_COUNT(((const ty_pigment *[]){__VA_ARGS__}))

static const ty_field *product(const ty_pigment *const *densities, size_t count)
{
    return field_of_densities(densities, count);
}

static ty_analysis analyse(const ty_pigment *const *densities, size_t count)
{
    return ty_field_analyse(product(densities, count));
}

static ty_pigment *thresholded(ty_pigment *density, float from, float to)
{
    density->map = map_of(
        TY_MAP_COLOR, (ty_map_entry[]){{from, .color.at = {0}}, {to, .color.at = {1, 1, 1}}}, 2);
    return density;
}

static ty_pigment *cloud(void)
{
    ty_pigment *density = thresholded(pigment_of(TY_PATTERN_SPHERICAL), 0.2f, 0.3f);
    density->pattern.turbulence = (ty_turbulence){ty_vec(0.5, 0.5, 0.5), 4, 2.5f, 0.5f};
    return transformed(density, ty_transform_scale(ty_vec(2, 4, 4)));
}

static ty_pigment *air(term radius)
{
    return function_pigment(
        OF(EXP, OP(OP(constant(EARTH), SUBTRACT, radius), DIVIDE, constant(8000))));
}

static term squared(term a)
{
    return OP(a, MULTIPLY, a);
}

static void a_product_has_one_channel_if_it_is_grey(void **state)
{
    (void)state;
    ty_pigment *layers = pigment_of(TY_PATTERN_BOXED);
    layers->map = map_of(
        TY_MAP_PIGMENT,
        (ty_map_entry[]){{0, .pigment = cloud()}, {1, .pigment = pigment_of(TY_PATTERN_DENTS)}}, 2);
    assert_int_equal(
        ty_field_channels(product(DENSITIES(cloud(), layers, pigment_of(TY_PATTERN_PLANAR)))), 1);
    assert_int_equal(ty_field_channels(product(DENSITIES(cloud(), pigment_of(TY_PATTERN_BOZO)))),
                     3);
}

static void skipping_factors_leaves_the_product_as_it_is(void **state)
{
    (void)state;
    const ty_pigment *densities[] = {cloud(), pigment_of(TY_PATTERN_BOZO),
                                     pigment_of(TY_PATTERN_PLANAR), function_pigment(OF(SQRT, X))};
    const ty_field *whole = product(densities, TY_COUNT(densities));
    ty_rng rng = ty_rng_seed(9);
    for (int trial = 0; trial < 200; trial++) {
        ty_vec3 point = ty_rng_point(&rng, cube_at(ty_vec(0, 0, 0), 1.5));
        double expected = 1;
        for (size_t i = 0; i < TY_COUNT(densities); i++)
            expected *= ty_field_value(product(densities + i, 1), point);
        assert_near(ty_field_value(whole, point), point.x < 0 ? 0 : expected, 1e-12);
    }

    check_field("product", field_of_densities(densities, TY_COUNT(densities)),
                cube_at(ty_vec(0, 0, 0), 1.5), 1e-4);
}

static void bounds_find_empty_space_and_close_in_on_values(void **state)
{
    (void)state;
    ty_range range;
    ty_field_bound(product(DENSITIES(cloud())),
                   (ty_box){ty_vec(5, -INFINITY, -INFINITY), ty_box_everything().high}, &range);
    assert_true(range.low == 0 && range.high == 0);
    const ty_field *noise = product(DENSITIES(pigment_of(TY_PATTERN_SPOTTED)));
    ty_field_bound(noise, cube_at(ty_vec(0.3, 5, 0.6), 0.01), &range);
    assert_true(range.high - range.low < 0.04);
    const ty_field *sheet = product(DENSITIES(
        transformed(pigment_of(TY_PATTERN_PLANAR), ty_transform_rotate(ty_vec(0, 0, 45)))));
    ty_field_bound_ray(sheet, &(ty_ray){ty_vec(0, 2, 0), ty_unit(ty_vec(1, 1, 0))},
                       (ty_range){0, 1000}, &range);
    assert_true(range.high == 0);
}

static void an_atmosphere_is_radial_however_it_is_spelled(void **state)
{
    (void)state;
    term up = OP(Y, ADD, constant(EARTH)), two = constant(2);
    term expanded =
        OP(OP(squared(Y), ADD, OP(Y, MULTIPLY, constant(2 * EARTH))), ADD, constant(EARTH * EARTH));
    term radii[] = {OF(SQRT, OP(OP(squared(X), ADD, squared(up)), ADD, squared(Z))),
                    OP(OP(OP(OP(X, POW, two), ADD, OP(up, POW, two)), ADD, OP(Z, POW, two)), POW,
                       constant(0.5)),
                    OF(SQRT, OP(OP(squared(X), ADD, expanded), ADD, squared(Z))),
                    INTERNAL(57, X, up, Z),
                    INTERNAL(57, INTERNAL(57, X, constant(0), Z), up, constant(0)),
                    INTERNAL(61, X, up, Z, constant(0))};
    ty_pigment *shells = pigment_of(TY_PATTERN_ONION);
    transformed(shells, ty_transform_rotate(ty_vec(10, 20, 30)));
    transformed(shells, ty_transform_scale(ty_vec(700, 700, 700)));
    transformed(shells, ty_transform_translate(ty_vec(0, -EARTH, 0)));
    for (size_t i = 0; i < TY_COUNT(radii); i++) {
        ty_analysis found = analyse(DENSITIES(air(radii[i]), shells));
        assert_int_equal(found.symmetry, TY_FIELD_RADIAL);
        assert_near(ty_length(ty_sub(found.frame.forward.offset, ty_vec(0, -EARTH, 0))), 0, 1e-6);
        assert_true(found.frame.inverse.row[0].x == 1 && isinf(found.grain));

        check_field("air", field_of_densities(DENSITIES(air(radii[i]))),
                    cube_at(ty_vec(0, 9000, 0), 8000), 1e-7);
    }
}

static void an_ellipsoid_is_radial_in_its_frame(void **state)
{
    (void)state;
    ty_pigment *ball =
        transformed(pigment_of(TY_PATTERN_SPHERICAL), ty_transform_scale(ty_vec(1, 2, 4)));
    transformed(transformed(ball, ty_transform_rotate(ty_vec(5, 50, 70))),
                ty_transform_translate(ty_vec(3, 1, -2)));
    const ty_field *field = product(DENSITIES(ball));
    ty_analysis found = ty_field_analyse(field);
    assert_int_equal(found.symmetry, TY_FIELD_RADIAL);
    ty_rng rng = ty_rng_seed(10);
    for (int trial = 0; trial < 20; trial++)
        assert_near(
            ty_field_value(field, ty_matrix_point(&found.frame.forward, ty_rng_direction(&rng))),
            0.5, 1e-12);
}

static void analysis_tells_the_other_kinds_apart(void **state)
{
    (void)state;
    ty_analysis found =
        analyse(DENSITIES(function_pigment(OP(OP(X, SUBTRACT, X), ADD, constant(0.25)))));
    assert_true(found.symmetry == TY_FIELD_CONSTANT && found.value[0] == 0.25);
    assert_true(ty_field_analyse(product(NULL, 0)).value[0] == 1);
    ty_pigment *planar = pigment_of(TY_PATTERN_PLANAR), *ball = pigment_of(TY_PATTERN_SPHERICAL);
    found = analyse(
        DENSITIES(planar, function_pigment(OF(EXP, OF(NEGATE, squared(OP(Y, ADD, constant(1))))))));
    assert_true(found.symmetry == TY_FIELD_PLANAR && fabs(found.axis.y) == 1);
    ty_pigment *beside =
        transformed(pigment_of(TY_PATTERN_SPHERICAL), ty_transform_translate(ty_vec(1e-6, 0, 0)));
    assert_int_equal(analyse(DENSITIES(ball, beside)).symmetry, TY_FIELD_GENERAL);
    assert_int_equal(analyse(DENSITIES(ball, planar)).symmetry, TY_FIELD_GENERAL);
    assert_int_equal(analyse(DENSITIES(pigment_of(TY_PATTERN_CYLINDRICAL))).symmetry,
                     TY_FIELD_GENERAL);
    assert_int_equal(analyse(DENSITIES(function_pigment(OP(X, MULTIPLY, Y)))).symmetry,
                     TY_FIELD_GENERAL);
    found = analyse(DENSITIES(cloud()));
    assert_int_equal(found.symmetry, TY_FIELD_GENERAL);
    assert_near(found.grain, 2 / pow(2.5, 3), 1e-12);
    assert_near(found.noise_grain, found.grain, 1e-12);
    assert_true(found.cost > 5 * analyse(DENSITIES(ball)).cost);
}

static void repeated_work_and_chains_of_transforms_fold(void **state)
{
    (void)state;
    ty_pigment *inner =
        function_pigment(OP(OF(SIN, OP(X, ADD, Y)), MULTIPLY, OF(SIN, OP(Y, ADD, X))));
    const ty_function *function = ty_function_of_pattern(
        &arena, &transformed(inner, ty_transform_rotate(ty_vec(1, 2, 3)))->pattern);
    ty_transform placement = ty_transform_rotate(ty_vec(40, 50, 60));
    /* One affine map, one sine and one square. */
    assert_int_equal(ty_field_of_function(new_compiler(), function, &placement)->count, 3);
}

static const ty_field *physical(const ty_pigment *const *densities, size_t count)
{
    return ty_field_of_medium(
        new_compiler(), &(ty_density){.factors = densities, .count = count, .physical = true});
}

static void a_physical_function_neither_wraps_nor_overflows(void **state)
{
    (void)state;
    const ty_field *field =
        physical(DENSITIES(air(OF(SQRT, OP(OP(squared(X), ADD, squared(Y)), ADD, squared(Z))))));
    assert_int_equal(ty_field_analyse(field).symmetry, TY_FIELD_RADIAL);
    assert_near(ty_field_value(field, ty_vec(0, EARTH - 16000, 0)), exp(2), 1e-9);
    assert_true(isfinite((float)ty_field_value(field, ty_vec(0, 0, 0))));
    field =
        physical(DENSITIES(function_pigment(OP(X, MULTIPLY, OF(SQRT, Y))), function_pigment(Z)));
    assert_near(ty_field_value(field, ty_vec(3, 4, 2)), 12, 1e-9);
    assert_near(ty_field_value(field, ty_vec(-3, 4, -2)), 0, 0);
    assert_near(ty_field_value(field, ty_vec(3, -4, 2)), 0, 0);
    check_field("physical", field, cube_at(ty_vec(0, 0, 0), 3), 1e-5);
}

static void a_physical_grid_has_its_values_at_the_centres_of_voxels(void **state)
{
    (void)state;
    const ty_grid grid = {.size = {4, 1, 1}, .values = (const float[]){0.25f, 0.25f, 1, 1}};
    for (int order = 1; order <= 2; order++) {
        ty_pigment *density = pigment_of(TY_PATTERN_DENSITY_FILE);
        density->pattern.density_file.grid = &grid;
        density->pattern.density_file.interpolation = order;
        const ty_field *field = physical(DENSITIES(density));
        const double overshoot = order == 2 ? 0.75 / 16 : 0;
        const double points[][2] = {{-0.01, 0},   {0.01, 0.25},          {0.375, 0.25},
                                    {0.5, 0.625}, {0.75, 1 + overshoot}, {0.99, 1},
                                    {1.01, 0}};
        for (size_t i = 0; i < TY_COUNT(points); i++)
            assert_near(ty_field_value(field, ty_vec(points[i][0], 0.9, 0.1)), points[i][1], 1e-6);
        check_field("grid", field, cube_at(ty_vec(0.5, 0.5, 0.5), 0.6), 1e-5);
    }
}

static term noise_at(double scale)
{
    const ty_function *noise =
        ty_function_of_pattern(&arena, &pigment_of(TY_PATTERN_BOZO)->pattern);
    return ty_expression_call(&arena, noise, TERMS(OP(X, MULTIPLY, constant(scale)), Y, Z), 0);
}

static size_t count_of(const ty_field *field, ty_code code)
{
    size_t count = 0;
    for (size_t i = 0; i < field->count; i++)
        count += field->instructions[i].code == code;
    return count;
}

/* The inner choice is named twice, and each of its sides is still emitted once. */
static void skipping_the_sides_of_a_choice_changes_no_value(void **state)
{
    (void)state;
    term inner = ty_expression_builtin(&arena, "select", TERMS(Y, noise_at(2), noise_at(3)));
    term outer = ty_expression_builtin(&arena, "select",
                                       TERMS(OP(noise_at(1), SUBTRACT, constant(0.5)),
                                             OP(inner, MULTIPLY, inner), constant(0.25)));
    const ty_pigment *factor = function_pigment(outer);
    const ty_field *plain = field_of_densities(&factor, 1);
    const ty_field *skipping =
        ty_field_of_medium(new_compiler(), &(ty_density){&factor, 1, .physical = true});
    assert_int_equal(count_of(plain, TY_DO_GUARD), 0);
    assert_int_equal(count_of(skipping, TY_DO_GUARD), 3);
    assert_int_equal(count_of(skipping, TY_DO_NOISE), 3);
    check_field("select", skipping, cube_at(ty_vec(0, 0, 0), 2), 1e-4);

    ty_rng rng = ty_rng_seed(9);
    for (int trial = 0; trial < 50; trial++) {
        samples got = {.count = MOST_SAMPLES};
        ty_ray ray = {ty_rng_direction(&rng), ty_rng_direction(&rng)};
        for (size_t i = 0; i < got.count; i++)
            set_sample(&got, i, ty_ray_at(&ray, 0.05 * (double)i));
        samples wanted = got;
        run_batch(skipping, &got);
        run_batch(plain, &wanted);
        assert_memory_equal(got.values[0], wanted.values[0], sizeof got.values[0]);
    }
}

static void skipped_factors_share_what_they_have_in_common(void **state)
{
    (void)state;
    const ty_field *field = physical(DENSITIES(
        function_pigment(OP(noise_at(1), SUBTRACT, constant(0.5))),
        function_pigment(OP(OP(noise_at(1), MULTIPLY, noise_at(2)), SUBTRACT, constant(0.3))),
        function_pigment(OP(OP(noise_at(1), ADD, noise_at(2)), MULTIPLY, noise_at(3)))));
    assert_int_equal(count_of(field, TY_DO_GUARD), 2);
    assert_int_equal(count_of(field, TY_DO_NOISE), 3);
    check_field("nested", field, cube_at(ty_vec(0, 0, 0), 2), 1e-4);
}

static void many_skipped_factors_take_few_registers(void **state)
{
    (void)state;
    const ty_pigment *densities[300];
    for (size_t i = 0; i < TY_COUNT(densities); i++)
        densities[i] = function_pigment(noise_at((double)i + 1));
    assert_true(physical(densities, TY_COUNT(densities))->registers < TY_COUNT(densities) / 10);
}

/* An argument that may be NaN keeps the two steps, which treat that otherwise. */
static void a_clamp_to_the_unit_range_is_one_step(void **state)
{
    (void)state;
    term zero = constant(0), one = constant(1);
    term clamps[] = {OP(OP(X, MIN, one), MAX, zero), OP(one, MIN, OP(zero, MAX, X))};
    for (size_t i = 0; i < TY_COUNT(clamps); i++) {
        const ty_field *field = physical(DENSITIES(function_pigment(clamps[i])));
        assert_int_equal(field->count, 1);
        for (int quarters = -2; quarters < 7; quarters++)
            assert_near(ty_field_value(field, ty_vec(quarters / 4.0, 0, 0)),
                        ty_clamp(quarters / 4.0, 0, 1), 0);
    }
    const ty_field *of_root =
        physical(DENSITIES(function_pigment(OP(OP(OF(SQRT, X), MIN, one), MAX, zero))));
    assert_near(ty_field_value(of_root, ty_vec(-1, 0, 0)), 1, 0);
}

static void the_view_width_is_in_the_units_of_the_medium(void **state)
{
    (void)state;
    const ty_pigment *factor = function_pigment(ty_expression_call(
        &arena, ty_function_of_pattern(&arena, &pigment_of(TY_PATTERN_VIEW_WIDTH)->pattern),
        TERMS(Y, Y, Y), 0));
    ty_transform tenfold = ty_transform_scale(ty_vec(10, 10, 10));
    ty_density density = {&factor, 1, &tenfold, true, .view = {ty_vec(1, 2, 3), 30, 0.5}};
    assert_near(ty_field_value(ty_field_of_medium(new_compiler(), &density), ty_vec(301, 402, 3)),
                28, 1e-9);
}

static void an_envelope_holds_the_noise_of_any_place_but_keeps_the_height(void **state)
{
    (void)state;
    const ty_pigment *factor = function_pigment(OP(noise_at(1), MULTIPLY, Y));
    const ty_field *field =
        ty_field_of_medium(new_compiler(), &(ty_density){&factor, 1, .physical = true});
    ty_range envelope;
    ty_field_envelope(field, cube_at(ty_vec(0.3, 5, 0.6), 0.001), &envelope);
    assert_true(envelope.high < 5.01);
    for (int i = 0; i < 1000; i++) {
        double value = ty_field_value(field, ty_vec(0.37 * i, 5, 0.11 * i));
        assert_true(envelope.low <= value && value <= envelope.high);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIELD_TEST(a_product_has_one_channel_if_it_is_grey),
        FIELD_TEST(skipping_factors_leaves_the_product_as_it_is),
        FIELD_TEST(bounds_find_empty_space_and_close_in_on_values),
        FIELD_TEST(an_atmosphere_is_radial_however_it_is_spelled),
        FIELD_TEST(an_ellipsoid_is_radial_in_its_frame),
        FIELD_TEST(analysis_tells_the_other_kinds_apart),
        FIELD_TEST(repeated_work_and_chains_of_transforms_fold),
        FIELD_TEST(a_physical_function_neither_wraps_nor_overflows),
        FIELD_TEST(a_physical_grid_has_its_values_at_the_centres_of_voxels),
        FIELD_TEST(skipping_the_sides_of_a_choice_changes_no_value),
        FIELD_TEST(skipped_factors_share_what_they_have_in_common),
        FIELD_TEST(many_skipped_factors_take_few_registers),
        FIELD_TEST(a_clamp_to_the_unit_range_is_one_step),
        FIELD_TEST(the_view_width_is_in_the_units_of_the_medium),
        FIELD_TEST(an_envelope_holds_the_noise_of_any_place_but_keeps_the_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
