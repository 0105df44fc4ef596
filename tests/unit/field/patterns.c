/* Noise, patterns, warps, maps and normals. Expected values were printed by POV-Ray 3.7.0.10. */
#include "support.h"

#include "field/noise.h"
#include "field/noise/billows.h"
#include "field/noise/octaves.h"
#include "field/noise/orbit.h"
#include "field/noise/voronoi.h"
#include "grid/grid.h"
#include "image/image.h"

static double plain_noise(ty_vec3 point, int generator)
{
    ty_octaves octaves = ty_octaves_of(TY_NOISE_PLAIN, generator, 1, 1, 1);
    return ty_octaves_scalar(&octaves, point, generator);
}

#define NEAR_ORIGIN cube_at(ty_vec(0, 0, 0), 2.5)

static void noise_has_the_values_of_povray(void **state)
{
    (void)state;
    ty_vec3 point = ty_vec(0.3, 0.4, 0.6);
    assert_near(plain_noise(point, 1), 0.461991252, 1e-9);
    assert_near(plain_noise(point, 2), 0.496915256, 1e-9);
    assert_near(plain_noise(point, 3), 0.692491749, 1e-9);
    ty_vec3 vector = ty_turbulence_vector(&(ty_turbulence){.octaves = 1}, point);
    assert_near(vector.x, -0.038008748, 1e-9);
    assert_near(vector.y, -0.158045202, 1e-9);
    assert_near(vector.z, -0.113106392, 1e-9);
    assert_int_equal(ty_lattice_hash(ty_lattice_get(), -1u, 2, 3), 1422);
    assert_near(ty_lattice_get()->randoms[0] * 0x1p32, 3499211612, 0);
}

/* The most that vector noise could be at a point of a cell, with the worst slot at each corner. */
static double edge_fade(ty_vec3 point)
{
    double most = 0;
    for (int corner = 0; corner < 8; corner++) {
        ty_vec3 d = ty_sub(point, ty_box_corner((ty_box){.high = ty_vec(1, 1, 1)}, corner));
        double weight = 1, worst = 0;
        for (int i = 0; i < 3; i++)
            weight *= 1 - d.at[i] * d.at[i] * (3 - 2 * fabs(d.at[i]));
        for (const double *row = ty_lattice_numbers;
             row + 3 < ty_lattice_numbers + TY_LATTICE_NUMBERS; row++)
            worst = ty_max(worst, fabs(row[0] / 2 + ty_dot(ty_vec(row[1], row[2], row[3]), d)));
        most += weight * worst;
    }
    return most;
}

static void noise_cannot_pass_its_widest_bounds(void **state)
{
    (void)state;
    ty_octaves one = ty_octaves_of(TY_NOISE_VECTOR, 0, 1, 1, 1);
    ty_box everywhere = ty_box_everything();
    ty_range ranges[3];
    ty_octaves_bound(&one, &everywhere, ranges);
    ty_rng rng = ty_rng_seed(4);
    double most = 0;
    for (int trial = 0; trial < 2000; trial++)
        most = ty_max(most, edge_fade(ty_rng_point(
                                &rng, cube_at(ty_vec(0.5, 0.5, 0.5), trial % 2 ? 0.5 : 0.1))));
    assert_near(ranges[0].high, most + 0.02, 0.02);
}

static void check_pigment(const ty_pigment *pigment, ty_box region, double tolerance)
{
    const char *name = ty_pattern_name(pigment->pattern.kind);

    check_field(name, ty_field_of_pigment(new_compiler(), pigment, NULL), region, tolerance);
}

static const ty_grid *random_grid(ty_rng *rng, size_t x, size_t y, size_t z)
{
    float *values = TY_NEW_ARRAY(&arena, float, x *y *z);
    for (size_t i = 0; i < x * y * z; i++)
        values[i] = (float)ty_clamp(ty_rng_between(rng, -0.5, 1.2), 0, 1);
    ty_grid grid = {.size = {x, y, z}, .values = values};
    return TY_CLONE(&arena, &grid);
}

static ty_picture *random_picture(ty_rng *rng)
{
    enum { WIDTH = 23, HEIGHT = 17, SIZE = WIDTH * HEIGHT * 4 };
    uint8_t *bytes = TY_NEW_ARRAY(&arena, uint8_t, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)(256 * ty_rng_unit(rng));
    ty_image image = {WIDTH, HEIGHT, 4, 255, bytes, .has_alpha = true};
    ty_picture picture = {.image = TY_CLONE(&arena, &image),
                          .interpolation = 2,
                          .repeat = {1.5, 1},
                          .offset = {0, 0.25}};
    return TY_CLONE(&arena, &picture);
}

static bool in_unit_ball(const void *solid, ty_vec3 point)
{
    (void)solid;
    return ty_length(point) < 1;
}

/* A pigment of any kind, with whatever parameters that needs. */
static ty_pigment *example(ty_pattern_kind kind, ty_rng *rng)
{
    static const ty_region ball = {in_unit_ball, NULL, {{{-1, -1, -1}}, {{1, 1, 1}}}, 1};
    ty_pigment *pigment = pigment_of(kind);
    ty_pattern *pattern = &pigment->pattern;
    switch (kind) {
    case TY_PATTERN_DENSITY_FILE: pattern->density_file.grid = random_grid(rng, 5, 4, 3); break;
    case TY_PATTERN_FUNCTION: pattern->function = function_of(OP(X, MULTIPLY, OF(SQRT, Y))); break;
    case TY_PATTERN_GRADIENT: pattern->gradient = ty_vec(1, 2, -1); break;
    case TY_PATTERN_IMAGE:
    case TY_PATTERN_IMAGE_MAP:
    case TY_PATTERN_MATERIAL_MAP: pattern->picture = random_picture(rng); break;
    case TY_PATTERN_JULIA:
    case TY_PATTERN_MAGNET:
    case TY_PATTERN_MANDEL: pattern->fractal.iterations = 12; break;
    case TY_PATTERN_OBJECT: pattern->region = &ball; break;
    case TY_PATTERN_PIGMENT: pattern->pigment = pigment_of(TY_PATTERN_AGATE); break;
    case TY_PATTERN_SIGNED_DISTANCE: {
        ty_distance_grid distances = {random_grid(rng, 5, 4, 3), cube_at(ty_vec(0, 0, 0), 3),
                                      .scale = 2};
        pattern->signed_distance = TY_CLONE(&arena, &distances);
        break;
    }
    case TY_PATTERN_SPIRAL1:
    case TY_PATTERN_SPIRAL2: pattern->arms = 3; break;
    case TY_PATTERN_TILING: pattern->tiling = 1; break;
    case TY_PATTERN_USER_DEFINED: {
        const ty_function **channels = TY_NEW_ARRAY(&arena, const ty_function *, TY_MOST_CHANNELS);
        channels[1] = function_of(OP(X, MULTIPLY, Y));
        pattern->channels = channels;
        break;
    }
    default: break;
    }
    return pigment;
}

static void every_evaluator_agrees_on_every_pattern(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(5);
    for (ty_pattern_kind kind = 0; kind < TY_PATTERN_COUNT; kind++) {
        ty_pigment *pigment = example(kind, &rng);
        if (kind == TY_PATTERN_BUMP_MAP || kind == TY_PATTERN_FACETS)
            continue;
        check_pigment(pigment, NEAR_ORIGIN, 1e-4);
        pigment->pattern.turbulence.amount = ty_vec(0.3, 0.2, 0.1);
        pigment->pattern.noise_generator = 1 + (int)kind % 2 * 2;
        pigment->pattern.wave = (ty_wave)(kind % 6);
        pigment->pattern.frequency = -1.5f;
        pigment->pattern.phase = 0.3f;
        check_pigment(transformed(pigment, ty_transform_rotate(ty_vec(10, 20, 30))), NEAR_ORIGIN,
                      2e-3);
    }
}

static void fast_noise_is_right_far_from_the_origin(void **state)
{
    (void)state;
    for (int generator = 1; generator <= 3; generator++) {
        ty_pigment *pigment = pigment_of(TY_PATTERN_WRINKLES);
        pigment->pattern.noise_generator = generator;
        check_pigment(pigment, cube_at(ty_vec(6.4e6, -1.5e7, -10000), 3), 1e-5);
        check_pigment(pigment, cube_at(ty_vec(-1808, 2288, 384), 1), 1e-5); /* The tables wrap. */
    }
    check_pigment(example(TY_PATTERN_BILLOWS, NULL), cube_at(ty_vec(6.4e6, -1.5e9, -10000), 9),
                  1e-5);
}

static void every_evaluator_agrees_on_every_warp(void **state)
{
    (void)state;
    for (ty_warp_kind kind = TY_WARP_TRANSFORM; kind <= TY_WARP_CUBIC; kind++) {
        ty_warp warp = ty_warp_default(kind);
        if (kind == TY_WARP_TURBULENCE)
            warp.turbulence = (ty_turbulence){ty_vec(1, -1, 0.5), 10, 1.5f, -0.6f};
        if (kind == TY_WARP_REPEAT)
            warp.repeat.flip = warp.repeat.offset = ty_vec(1, 0.5, 0);
        if (kind == TY_WARP_BLACK_HOLE)
            warp.hole.repeat = warp.hole.turbulence = ty_vec(0.5, 0, 0.3);
        ty_pigment *pigment = pigment_of(TY_PATTERN_SPOTTED);
        pigment->pattern.warps = ty_warps_add(&arena, NULL, &warp);
        check_pigment(pigment, NEAR_ORIGIN, 1e-5);
    }
}

static void every_evaluator_agrees_on_grids_and_pictures(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(6);
    const ty_grid *grids[] = {random_grid(&rng, 1, 1, 1), random_grid(&rng, 6, 3, 10),
                              random_grid(&rng, 40, 33, 17)};
    for (int i = 0; i < 9; i++) {
        ty_pigment *pigment = pigment_of(TY_PATTERN_DENSITY_FILE);
        pigment->pattern.density_file.grid = grids[i / 3];
        pigment->pattern.density_file.interpolation = i % 3;
        check_pigment(pigment, cube_at(ty_vec(0.5, 0.5, 0.5), 0.55), 1e-6);
    }
    static const ty_projection projections[] = {TY_PROJECT_PLANAR, TY_PROJECT_SPHERICAL,
                                                TY_PROJECT_CYLINDRICAL, TY_PROJECT_TOROIDAL};
    for (int i = 0; i < 32; i++) {
        ty_picture *picture = random_picture(&rng);
        picture->projection = projections[i % 4];
        picture->interpolation = i / 4 % 4 == 0 ? 0 : 1 + i / 4 % 4;
        picture->once = i >= 16;
        ty_pigment *pigment = pigment_of(TY_PATTERN_IMAGE_MAP);
        pigment->pattern.picture = picture;
        check_pigment(pigment, cube_at(ty_vec(0.5, 0.5, 0), 1), 1e-6);
    }
}

static void every_evaluator_agrees_on_premultiplied_pictures(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(7);
    enum { SIDE = 19, COUNT = SIDE * SIDE * 4 };
    float *samples = TY_NEW_ARRAY(&arena, float, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        samples[i] =
            (float)(i % 4 == 3 ? 0.4 + 0.6 * ty_rng_unit(&rng) : 4 * ty_rng_unit(&rng) - 1);
    const ty_image image = {
        SIDE, SIDE, 4, 1, samples, .has_alpha = true, .is_float = true, .least = -1, .most = 3};
    for (int interpolation = 0; interpolation <= 4; interpolation++) {
        ty_picture picture = {&image, .interpolation = interpolation, .premultiplied = true,
                              .repeat = {1, 1}};
        ty_pigment *pigment = pigment_of(TY_PATTERN_IMAGE_MAP);
        pigment->pattern.picture = TY_CLONE(&arena, &picture);
        check_pigment(pigment, cube_at(ty_vec(0.5, 0.5, 0), 1), 1e-6);
    }
}

static void every_evaluator_agrees_on_crackle(void **state)
{
    (void)state;
    for (int i = 0; i < 6; i++) {
        ty_pigment *pigment = pigment_of(TY_PATTERN_CRACKLE);
        pigment->pattern.crackle =
            (ty_crackle){ty_vec(-1, 0.5, 0.5), 1 + i % 3, 0.1 * i, i >= 3, {0}};
        check_pigment(pigment, NEAR_ORIGIN, 1e-5);
    }
}

static void every_evaluator_agrees_on_crackle_of_high_metrics(void **state)
{
    (void)state;
    const double metrics[] = {4, 7, 2.5};
    for (size_t i = 0; i < TY_COUNT(metrics); i++) {
        ty_pigment *pigment = pigment_of(TY_PATTERN_CRACKLE);
        pigment->pattern.crackle = (ty_crackle){ty_vec(-1, 1, 0), .metric = metrics[i]};
        check_pigment(pigment, NEAR_ORIGIN, 1e-5);
        ty_voronoi kind = {.metric = metrics[i]};
        assert_near(ty_voronoi_raised(&kind, -0.7), pow(0.7, metrics[i]), 1e-15);
    }
}

/* The parameter has a cycle of three points, which most of the filled Julia set falls into. */
static void an_orbit_that_skips_its_cycles_ends_where_a_plain_one_does(void **state)
{
    (void)state;
    ty_pattern *julia = &pigment_of(TY_PATTERN_JULIA)->pattern;
    julia->fractal.seed[0] = -0.12, julia->fractal.seed[1] = 0.7;
    ty_rng rng = ty_rng_seed(3);
    int inside = 0;
    for (int trial = 0; trial < 300; trial++) {
        julia->fractal.iterations = 2000 + trial;
        ty_complex z = {.re = ty_rng_between(&rng, -1, 1)};
        z.im = ty_rng_between(&rng, -1, 1);
        ty_orbit found = ty_orbit_of(julia, z);
        int steps = 0;
        for (; steps < julia->fractal.iterations; steps++) {
            z = (ty_complex){z.re * z.re - z.im * z.im - 0.12, 2 * z.re * z.im + 0.7};
            if (z.re * z.re + z.im * z.im > 4)
                break;
        }
        assert_int_equal(found.steps, steps);
        assert_near(hypot(found.last.re - z.re, found.last.im - z.im), 0, 1e-9);
        inside += steps == julia->fractal.iterations;
    }
    assert_true(inside > 30);
}

/* Holes are written out one by one if another warp stands between them. */
static const ty_pigment *pitted(bool are_apart)
{
    ty_pigment *pigment = pigment_of(TY_PATTERN_SPOTTED);
    ty_rng rng = ty_rng_seed(9);
    for (int i = 0; i < 20; i++) {
        ty_warp hole = ty_warp_default(TY_WARP_BLACK_HOLE);
        hole.hole.centre = ty_rng_point(&rng, NEAR_ORIGIN);
        hole.hole.radius = ty_rng_between(&rng, 0.5, 2);
        hole.hole.strength = ty_rng_between(&rng, -1, 3);
        hole.hole.falloff = 1 + i % 3 * 0.75;
        hole.hole.inverse = i % 2;
        pigment->pattern.warps = ty_warps_add(&arena, pigment->pattern.warps, &hole);
        if (are_apart)
            transformed(pigment, ty_transform_scale(ty_vec(1, 1, 1)));
    }
    return pigment;
}

static void a_run_of_black_holes_warps_as_single_ones_do(void **state)
{
    (void)state;
    const ty_pigment *together = pitted(false), *apart = pitted(true);
    const ty_field *fast = field_of_densities(&together, 1), *plain = field_of_densities(&apart, 1);
    assert_true(10 * fast->count < plain->count);
    check_pigment(together, NEAR_ORIGIN, 1e-5);
    ty_rng rng = ty_rng_seed(10);
    for (int trial = 0; trial < 1000; trial++) {
        ty_vec3 point = ty_rng_point(&rng, NEAR_ORIGIN);
        assert_near(ty_field_value(fast, point), ty_field_value(plain, point), 1e-9);
    }
}

static ty_color color_at(const ty_pigment *pigment, ty_vec3 point)
{
    return ty_field_color(ty_field_of_pigment(new_compiler(), pigment, NULL),
                          &(ty_eval_point){.point = point});
}

/* Positions repeat, and if `count` is odd they are out of order too. */
static const ty_map *random_map(ty_rng *rng, ty_map_kind kind, size_t count)
{
    ty_map_entry entries[256];
    for (size_t i = 0; i < count; i++) {
        double place = ((double)i + (count % 2 ? 3 * ty_rng_unit(rng) : 0)) / (double)count;
        entries[i].position = (float)(floor(place * 64) / 64);
        for (int j = 0; j < TY_MOST_CHANNELS; j++)
            entries[i].color.at[j] = (float)ty_rng_unit(rng);
        if (kind == TY_MAP_PIGMENT) {
            ty_pigment plain = ty_pigment_plain(entries[i].color);
            entries[i].pigment = i % 3 ? TY_CLONE(&arena, &plain)
                                       : pigment_of(i % 2 ? TY_PATTERN_LEOPARD : TY_PATTERN_DENTS);
        }
    }
    return map_of(kind, entries, count);
}

static float entry_red(const ty_map *map, size_t index, ty_vec3 point)
{
    const ty_map_entry *entry = &map->entries[index];
    return (map->kind == TY_MAP_COLOR ? entry->color : color_at(entry->pigment, point)).at[0];
}

static void compiled_maps_blend_as_a_plain_search_does(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 2, 5, 8, 41, 256};
    ty_rng rng = ty_rng_seed(8);
    for (size_t i = 0; i < 2 * TY_COUNT(counts); i++) {
        ty_pigment *pigment = function_pigment(X);
        const ty_map *map = pigment->map =
            random_map(&rng, i % 2 ? TY_MAP_PIGMENT : TY_MAP_COLOR, counts[i / 2]);
        check_pigment(pigment, NEAR_ORIGIN, 1e-5);
        for (int step = 0; step <= 192; step += 2) {
            ty_vec3 point = ty_vec(step / 192.0, 0.3, 0.8);
            ty_blend blend = ty_map_find(map, point.x);
            assert_near(color_at(pigment, point).at[0],
                        ty_lerp(entry_red(map, blend.first, point),
                                entry_red(map, blend.second, point), blend.weight),
                        1e-6);
        }
    }
}

static void values_outside_the_unit_range_wrap(void **state)
{
    (void)state;
    static const double cases[][2] = {{0.5, 0.5},    {1, 1},           {1.25, 0.25},    {2, 0},
                                      {-0.25, 0.75}, {-1.25, 0.75001}, {-1000, 0.00999}};
    const ty_pigment *density = function_pigment(X);
    const ty_field *field = field_of_densities(&density, 1);
    for (size_t i = 0; i < TY_COUNT(cases); i++) {
        double raw = NAN;
        assert_near(ty_field_value(field, ty_vec(cases[i][0], 0, 0)), cases[i][1], 1e-9);
        assert_int_equal(ty_field_wraps(field, ty_vec(cases[i][0], 0, 0), &raw), i >= 2);
        assert_true(i < 2 || raw == cases[i][0]);
    }
}

static void a_normal_tilts_against_the_gradient_in_its_own_space(void **state)
{
    (void)state;
    ty_normal normal = ty_normal_default();
    normal.pattern = function_pigment(X)->pattern;
    const ty_bump *bump = ty_bump_compile(new_compiler(), &normal);
    ty_eval_point at = {.point = ty_vec(0.5, 0, 0), .normal = ty_vec(0, 1, 0)};
    ty_transform even = ty_transform_scale(ty_vec(9, 9, 9)),
                 wide = ty_transform_scale(ty_vec(4, 1, 1));
    const ty_transform *frames[] = {NULL, &even, &wide};
    for (int i = 0; i < 3; i++) {
        ty_vec3 n = ty_bump_perturb(bump, &at, frames[i]);
        assert_near(ty_length(n), 1, 1e-12);
        assert_near(n.x / n.y, -0.5 * 2 / 15 / (i == 2 ? 4 : 1), 1e-6);
    }
}

static void billows_tile_space_without_a_seam(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(6);
    const ty_pigment *pigment = example(TY_PATTERN_BILLOWS, &rng);
    const ty_field *field = field_of_densities(&pigment, 1);
    double sum = 0, squares = 0;
    for (int trial = 0; trial < 3000; trial++) {
        ty_vec3 point = ty_rng_point(&rng, (ty_box){ty_vec(-9, -9, -9), ty_vec(9, 9, 9)});
        double value = ty_field_value(field, point);
        sum += value / 3000;
        squares += value * value / 3000;
        point.at[trial % 3] += TY_BILLOWS_PERIOD;
        assert_near(ty_field_value(field, point), value, 1e-4);
        ty_vec3 before = point, after = point;
        before.at[trial % 3] = -1e-3;
        after.at[trial % 3] = 1e-3;
        assert_near(ty_field_value(field, before), ty_field_value(field, after), 0.01);
    }
    assert_near(sum, 0.70, 0.01);
    assert_near(sqrt(squares - sum * sum), 0.13, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIELD_TEST(noise_has_the_values_of_povray),
        FIELD_TEST(noise_cannot_pass_its_widest_bounds),
        FIELD_TEST(every_evaluator_agrees_on_every_pattern),
        FIELD_TEST(fast_noise_is_right_far_from_the_origin),
        FIELD_TEST(every_evaluator_agrees_on_every_warp),
        FIELD_TEST(every_evaluator_agrees_on_grids_and_pictures),
        FIELD_TEST(every_evaluator_agrees_on_premultiplied_pictures),
        FIELD_TEST(every_evaluator_agrees_on_crackle),
        FIELD_TEST(every_evaluator_agrees_on_crackle_of_high_metrics),
        FIELD_TEST(an_orbit_that_skips_its_cycles_ends_where_a_plain_one_does),
        FIELD_TEST(a_run_of_black_holes_warps_as_single_ones_do),
        FIELD_TEST(compiled_maps_blend_as_a_plain_search_does),
        FIELD_TEST(billows_tile_space_without_a_seam),
        FIELD_TEST(values_outside_the_unit_range_wrap),
        FIELD_TEST(a_normal_tilts_against_the_gradient_in_its_own_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
