/* Each table, grid and kernel against the direct march, on scenes that between them take every
 * fast path. */
#include "direct.h"

#include "medium/altitude_lut.h"
#include "medium/density_cache.h"
#include "medium/density_profile.h"
#include "medium/empty_space.h"
#include "medium/step_length.h"
#include "render/transmittance/page_table.h"

#define CAMERA "camera { location <0, 1, -5> right x*16/9 angle 40 look_at <0, 1, 0> }"
#define SUN "light_source { <600, 500, 200> rgb 1 parallel point_at 0 media_attenuation on }"
#define LIGHT \
    "light_source { <0.4, 1.3, -0.2> rgb 1 fade_distance 0.5 fade_power 2 media_attenuation on }"
#define FLOOR "plane { y, -0.5 pigment { rgb 0.5 } }"
#define MIST "scattering { 5, rgb <0.5, 0.7, 0.9> eccentricity 0.4 }"
#define HAZE "box { -3, 3 Clear() interior { media { scattering { 2, rgb 0.1 } } } }"
#define BILLOWS                                                                                    \
    "density { spherical color_map { [0.2 rgb 0] [0.5 rgb 4] } warp { turbulence 0.5 octaves 3 } " \
    "scale 1.5 translate y }"

#define PUFFS                                                                                      \
    "#declare N = function { pattern { bozo scale 0.8 } } box { <-4, 0, -2>, <4, 2.5, 6> Clear() " \
    "interior { media { " MIST " density { function { max(0, min(1, 8*(N(x, y, z) - 0.66))) } } "  \
    "density { billows color_map { [0.3 rgb 0] [0.8 rgb 5] } scale 0.4 } } } }"

#define SHELL(height) \
    "density { function { exp((6360 - sqrt(x*x + pow(y + 6360, 2) + z*z))/" #height ") } }"
#define PLANET                                                                                    \
    "camera { location 2*y look_at <0, 2.5, 1> } light_source { <0, 0.03, 1>*1e5 rgb 3 parallel " \
    "point_at 0 } "                                                                               \
    "sphere { -6360*y, 6360 } sphere { -6360*y, 6400 Clear() interior { media { scattering { 4, " \
    "rgb <0.006, 0.013, 0.033> } " SHELL(8) "} media { scattering { 2, rgb 0.02 } " SHELL(        \
        2) "} } }"

typedef struct example {
    const char *name;
    ty_symmetry way; /* That the last medium must take. */
    const char *scene;
} example;

static const example examples[] = {
    {"a cone less a ball", TY_FIELD_CONSTANT,
     CAMERA SUN FLOOR "difference { cone { -y/4, 2, 3*y, 0.2 rotate 10*z } sphere { y, 0.7 } "
                      "Clear() interior { media { " MIST " } } }"},
    {"a torus in haze", TY_FIELD_CONSTANT,
     CAMERA SUN FLOOR HAZE "torus { 1, 0.4 rotate 60*x translate y Clear() interior { media { " MIST
                           " } } }"},
    {"shafts and a spotlight", TY_FIELD_CONSTANT,
     CAMERA SUN FLOOR HAZE
     "#for (I, -4, 4) box { <0.5, 2, I/2>, <3, 2.1, I/2 + 0.3> } #end light_source { <-1, 3, 0> "
     "rgb 3 spotlight point_at 0 radius 10 falloff 20 tightness 5 media_attenuation on }"},
    {"a beam", TY_FIELD_CONSTANT,
     CAMERA FLOOR HAZE "light_source { <-2, 3, 0> rgb 3 cylinder point_at x radius 0.3 falloff 0.8 "
                       "tightness 1 fade_distance 2 fade_power 1.5 media_attenuation on }"},
    {"haze in fog", TY_FIELD_CONSTANT, CAMERA LIGHT FLOOR HAZE "fog { distance 2 rgb 0.5 }"},
    {"ground fog", TY_FIELD_PLANAR,
     CAMERA SUN LIGHT FLOOR "box { <-9, -4, -9>, <9, 3, 9> Clear() interior { media { " MIST
                            " density { function { exp(-2*(y + 0.5)) } } } } }"},
    {"coloured strata", TY_FIELD_PLANAR,
     CAMERA SUN FLOOR
     "sphere { y, 2 Clear() interior { media { " MIST
     " density { gradient x + y color_map { [0 rgb x] [0.5 rgb 1] [1 rgb x] } } } } }"},
    {"puffs", TY_FIELD_RADIAL,
     CAMERA LIGHT FLOOR
     "#for (I, -2, 2) sphere { 0, 1 Clear() interior { media { " MIST
     " density { spherical color_map { [0 rgb 0] [1 rgb <3, 2, 1>] } } } } scale "
     "<0.7, 1.2, 0.9> rotate 20*I*z translate <I*0.6, 1, I/4> } #end"},
    {"a ball cut by its box", TY_FIELD_RADIAL,
     CAMERA SUN FLOOR "box { <-2, 0.5, -1>, <1, 3, 2> Clear() interior { media { " MIST
                      " density { spherical scale 2.5 translate y } } } }"},
    {"dusk", TY_FIELD_RADIAL,
     "camera { location 2*y look_at <0, 2.5, 1> } light_source { <0, -0.02, 1>*1e5 rgb 3 parallel "
     "point_at 0 } sphere { -6360*y, 6360 } sphere { -6360*y, 6400 Clear() interior { media { "
     "scattering { 4, rgb <0.006, 0.013, 0.033> } density { function { exp((6360 - sqrt(x*x + "
     "pow(y + 6360, 2) + z*z))/8) } } } } }"},
    {"a cloud in the sun", TY_FIELD_GENERAL,
     CAMERA SUN FLOOR HAZE "sphere { y, 2 Clear() interior { media { " MIST BILLOWS " } } }"},
    {"a lamp in smoke", TY_FIELD_GENERAL,
     CAMERA LIGHT FLOOR
     "sphere { y, 2 Clear() interior { media { " MIST
     " density { bozo color_map { [0.3 rgb 0] [0.8 rgb <2, 1, 1>] } scale 0.7 } } } }"},
    {"scattered clouds in haze", TY_FIELD_GENERAL, CAMERA SUN FLOOR HAZE PUFFS},
    {"a rippled sheet", TY_FIELD_GENERAL,
     CAMERA SUN "box { -4, 4 Clear() interior { media { " MIST
                " density { function { exp(-pow((z - 0.1*sin(x) - 0.2*y)/0.05, 2)) } } density { "
                "rgb 8 } } } }"},
    {"air and haze", TY_FIELD_RADIAL, PLANET},
    {"a pyramid with sharp ridges", TY_FIELD_GENERAL,
     CAMERA SUN FLOOR "box { -2, 3 Clear() interior { media { " MIST
                      " density { boxed translate y } density { rgb 3 } } } }"},
};

enum { POINTS = 150, RAYS = 16 };

static ty_symmetry way_of(const ty_medium *medium)
{
    if (!medium->profile)
        return medium->field ? TY_FIELD_GENERAL : TY_FIELD_CONSTANT;
    return medium->profile->radial ? TY_FIELD_RADIAL : TY_FIELD_PLANAR;
}

static void each_density_takes_its_cheapest_way(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(examples); i++) {
        rig *r = rig_open(examples[i].scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
        ty_symmetry way = way_of(r->media->containers.items[r->media->containers.count - 1].media);
        if (way != examples[i].way)
            fail_msg("%s takes way %d, not %d", examples[i].name, way, examples[i].way);
        rig_close(r);
    }
}

/* Somewhere in the camera's sight, short of any surface, from which surfaces hide no light. */
static ty_vec3 random_lit_point(rig *r, ty_rng *rng)
{
    for (;;) {
        ty_segment segment = rig_random_segment(r, rng);
        double reach = ty_min(segment.length,
                              ty_magnitude(ty_box_size(r->media->containers.items[0].bounds)) + 5);
        ty_vec3 point = ty_ray_at(&segment.ray, ty_rng_between(rng, 0, ty_min(reach, 60)));
        ty_light_sample sample = ty_light_sample_at(r->scene->lights, point);
        if (ty_rgb_peak(ty_tracer_shadow(r->tracer, r->scene->lights, point, &sample)) > 0)
            return point;
    }
}

static void assert_small(const example *which, ty_simd simd, double error, double limit)
{
    if (!(error <= limit))
        fail_msg("%s, %s: error %.5f, limit %.5f", which->name, ty_simd_name(simd), error, limit);
}

/* A deep shadow map's lookups may be rougher than a table's, since a pixel is the mean of many. An
 * error shows as the square root of the light that it is in. */
static void light_matches_the_direct_march(void **state)
{
    double tolerance = *(const double *)*state;
    for (size_t i = 0; i < TY_COUNT(examples); i++)
        for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++) {
            if (!ty_simd_available(simd))
                continue;
            rig *r = rig_open(examples[i].scene, simd, tolerance);
            ty_rng rng = ty_rng_seed(i);
            double sum = 0;
            for (int trial = 0; trial < POINTS; trial++) {
                ty_vec3 point = random_lit_point(r, &rng);
                ty_light_sample sample = ty_light_sample_at(r->scene->lights, point);
                double strength = ty_min(ty_light_strength(r->scene->lights, point, &sample), 1);
                sum +=
                    strength * pow(ty_rgb_peak(ty_rgb_sub(rig_transmittance(r, point),
                                                          direct_transmittance(r, 0, point, 600))),
                                   2);
            }
            assert_small(&examples[i], simd, sqrt(sum / POINTS),
                         (examples[i].way == TY_FIELD_GENERAL ? 3 : 0.5) * tolerance);
            rig_close(r);
        }
}

static void integrals_match_the_direct_march(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(examples); i++) {
        ty_segment_radiance truths[RAYS];
        for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++) {
            if (!ty_simd_available(simd))
                continue;
            rig *r = rig_open(examples[i].scene, simd, TY_DEFAULT_TOLERANCE);
            int light_steps = examples[i].way == TY_FIELD_CONSTANT ? 1 : 100;
            ty_rng rng = ty_rng_seed(i);
            double sum = 0;
            for (int trial = 0; trial < RAYS; trial++) {
                ty_segment segment = rig_random_segment(r, &rng);
                if (simd == TY_SIMD_NONE)
                    truths[trial] =
                        direct_integral(r, &segment, light_steps == 1 ? 4000 : 200, light_steps);
                sum += pow(integral_distance(rig_march(r, &segment), truths[trial]), 2);
            }
            assert_small(&examples[i], simd, sqrt(sum / RAYS), TY_DEFAULT_TOLERANCE);
            rig_close(r);
        }
    }
}

static void the_screen_cache_matches_marching_every_ray(void **state)
{
    bool at_centres = *(const bool *)*state;
    for (size_t i = 0; i < TY_COUNT(examples); i++) {
        rig *r = rig_open(examples[i].scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
        assert_non_null(r->marcher->plan);
        ty_rng rng = ty_rng_seed(i);
        double sum = 0;
        for (int trial = 0; trial < 8 * POINTS; trial++) {
            ty_segment segment = rig_random_segment(r, &rng);
            if (at_centres)
                segment = rig_segment(r, floor(segment.x) + 0.5, floor(segment.y) + 0.5);
            sum +=
                pow(integral_distance(rig_cached_integral(r, &segment), rig_march(r, &segment)), 2);
        }
        assert_small(&examples[i], ty_simd_best(), sqrt(sum / (8 * POINTS)),
                     TY_DEFAULT_TOLERANCE / 2);
        rig_close(r);
    }
}

/* The floor is seen at a grazing angle, so the shadow is 70 pixels wide and only 5 or 6 high. */
static void the_screen_cache_finds_the_thin_shadow_of_distant_air(void **state)
{
    (void)state;
    for (int step = 0; step < 8; step++) {
        char scene[512];
        snprintf(scene, sizeof scene,
                 CAMERA FLOOR
                 "light_source { 900*y rgb 1 parallel point_at 0 media_attenuation on } "
                 "union { sphere { 0, 0.52 no_shadow } sphere { 0, 0.55 Clear() interior { media { "
                 "absorption 1 } } } "
                 "translate <0, 2, %g> }",
                 14 + step / 4.0);
        rig *r = rig_open(scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
        assert_int_equal(r->media->atmospheres.count, 1);
        int shaded = 0;
        for (int row = 355; row < 390; row++) {
            ty_segment segment = rig_segment(r, 480.5, row + 0.5);
            ty_vec3 point = ty_ray_at(&segment.ray, segment.length);
            rig_cached_integral(r, &segment);
            ty_rgb cached = r->hooks.transmittance(r->hooks.context, r->tracer, 0, point),
                   plain = rig_transmittance(r, point);
            assert_float_equal(cached.g, plain.g, 3 * TY_DEFAULT_TOLERANCE);
            shaded += plain.g < 0.9f;
        }
        assert_in_range(shaded, 4, 7);
        rig_close(r);
    }
}

/* One rig keeps every page; the other forgets each at once, and reads the points in the opposite
 * order. */
static void a_full_page_table_changes_no_lookup(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(examples); i++) {
        if (examples[i].way != TY_FIELD_GENERAL)
            continue;
        rig *roomy = rig_open(examples[i].scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
        rig *full = rig_open(examples[i].scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
        struct ty_page_table *none = ty_page_table_create(&full->arena, 0);
        ty_page_table_open(none, 1);
        ((ty_transmittance *)full->marcher->transmittance)->pages = none;
        ty_rng rng = ty_rng_seed(i);
        ty_vec3 points[POINTS];
        ty_rgb lookups[POINTS];
        for (int k = 0; k < POINTS; k++) {
            points[k] = random_lit_point(roomy, &rng);
            lookups[k] = rig_transmittance(roomy, points[k]);
        }
        for (int k = POINTS - 1; k >= 0; k--) {
            ty_rgb lookup = rig_transmittance(full, points[k]);
            assert_memory_equal(&lookup, &lookups[k], sizeof lookup);
        }
        assert_true(full->thread->transmittance->counts.pages >
                    roomy->thread->transmittance->counts.pages);
        rig_close(roomy);
        rig_close(full);
    }
}

static void valid_cells_of_the_density_cache_match_the_field(void **state)
{
    (void)state;
    rig *r =
        rig_open(CAMERA SUN
                 "sphere { y, 2 Clear() interior { media { " MIST BILLOWS
                 " density { wrinkles color_map { [0 rgb <1, 2, 3>] [1 rgb 2] } scale 900 } } } }",
                 ty_simd_best(), TY_DEFAULT_TOLERANCE / 4);
    const ty_medium *medium = r->media->containers.items->media;
    assert_non_null(medium->density_cache);
    ty_rng rng = ty_rng_seed(1);
    int clear = 0, filled = 0;
    for (int trial = 0; trial < 2000; trial++) {
        ty_ray ray = {ty_rng_point(&rng, (ty_box){ty_vec(-1, 0, -1.5), ty_vec(1, 2, 0)}),
                      ty_rng_direction(&rng)};
        ty_nodes nodes;
        ty_float8 baked[3], plain[3];
        ty_rule_place(&r->media->sampling.midpoint, &ray, (ty_range){0, medium->step.suggested / 4},
                      &nodes);
        if (!ty_density_cache_read(r->media_thread, medium, &nodes, TY_LANES, baked))
            continue;
        ty_medium_density(medium, &nodes, plain);
        for (int c = 0; c < 3; c++)
            assert_true(ty_float8_sum(ty_float8_abs(baked[c] - plain[c])) / TY_LANES < 0.04);
        *(plain[0][0] > 0 ? &filled : &clear) += 1;
    }
    assert_true(clear > 50 && filled > 50);
    rig_close(r);
}

/* The container cuts the cloud off at its far sides, and reaches well beyond it at the others. */
static void the_density_cache_holds_up_to_the_walls_and_bakes_no_void(void **state)
{
    (void)state;
    const ty_box walls = {ty_vec(-4, -1, -1.5), ty_vec(0.6, 1.4, 0.3)};
    rig *r = rig_open(
        CAMERA
        "box { <-4, -1, -1.5>, <0.6, 1.4, 0.3> Clear() interior { media { emission 1 absorption 1 "
        "density { spherical color_map { [0.1 rgb 0] [1 rgb 1] } warp { turbulence 0.2 octaves 6 "
        "omega 0.3 } scale 1.2 translate y } } } }",
        ty_simd_best(), TY_DEFAULT_TOLERANCE);
    const ty_medium *medium = r->media->containers.items->media;
    assert_non_null(medium->density_cache);
    ty_rng rng = ty_rng_seed(1);
    int at_walls = 0;
    for (int trial = 0; trial < 20000; trial++) {
        ty_vec3 point = ty_rng_point(&rng, walls);
        if (trial % 2)
            point.at[trial % 3] = walls.high.at[trial % 3] - 1e-6;
        ty_nodes nodes;
        ty_float8 baked[3], plain[3];
        for (int i = 0; i < TY_LANES; i++)
            ty_nodes_set(&nodes, i, point);
        if (!ty_density_cache_read(r->media_thread, medium, &nodes, TY_LANES, baked))
            continue;
        ty_medium_density(medium, &nodes, plain);
        assert_float_equal(baked[0][0], plain[0][0], 0.05 * (1 + plain[0][0]));
        at_walls += trial % 2 && plain[0][0] > 0;
    }
    assert_true(at_walls > 50);

    const ty_density_cache *cache = medium->density_cache;
    size_t with_cells = 0;
    for (int i = 0; i < cache->size[0] * cache->size[1] * cache->size[2]; i++)
        with_cells += cache->bricks[i] && cache->bricks[i]->rows[0][0].valid;
    assert_true(r->media_thread->counts.bricks < with_cells);
    rig_close(r);
}

/* The search may pass over what is thinner than its step, and no more. */
static void skipped_space_is_empty_and_ends_at_a_cloud(void **state)
{
    (void)state;
    rig *r = rig_open(CAMERA SUN PUFFS, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    const ty_medium *medium = r->media->all.items[0];
    ty_rng rng = ty_rng_seed(2);
    double step = ty_edge_step(&medium->step, 0), skipped = 0;
    int found = 0;
    for (int trial = 0; trial < 200; trial++) {
        ty_ray ray = {ty_rng_point(&rng, medium->container->bounds), ty_rng_direction(&rng)};
        ty_range along = ty_box_clip(&medium->container->bounds, &ray, (ty_range){0, INFINITY});
        ty_local_ray in_grid = ty_bounds_grid_ray(medium->grid, &ray);
        ty_empty_space space = ty_empty_space_skip(
            &(ty_medium_ray){r->media_thread, ray, .tolerance = TY_DEFAULT_TOLERANCE}, medium,
            &in_grid, along);
        int run = 0, ahead = 0;
        for (int i = 0; i * step / 8 < space.end; i++) {
            double density = ty_field_value(medium->field, ty_ray_at(&ray, i * step / 8));
            run = density > medium->negligible ? run + 1 : 0;
            assert_in_range(run, 0, 9);
        }
        for (int i = 0; i <= 16; i++)
            ahead += ty_field_value(medium->field, ty_ray_at(&ray, space.end + i * step / 16)) > 0;
        assert_true(!space.ends_at_density || ahead > 0);
        skipped += space.end;
        found += space.ends_at_density;
    }
    assert_true(found > 50 && skipped > 100);
    rig_close(r);
}

/* A bound that is too tight skips space that holds cloud, and nothing else would report it. */
static void the_bounds_of_cells_contain_every_sample(void **state)
{
    (void)state;
    int empty = 0;
    for (size_t i = 0; i < TY_COUNT(examples); i++) {
        if (examples[i].way != TY_FIELD_GENERAL)
            continue;
        rig *r = rig_open(examples[i].scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
        const ty_medium *medium = r->media->all.items[r->media->all.count - 1];
        const ty_box *box = &medium->container->bounds;
        ty_rng rng = ty_rng_seed(i);
        for (int trial = 0; trial < 500; trial++) {
            ty_ray ray = {ty_rng_point(&rng, *box), ty_rng_direction(&rng)};
            ty_local_ray in_grid = ty_bounds_grid_ray(medium->grid, &ray);
            ty_majorant_segment cell =
                ty_bounds_segment(&r->media_thread->bounds, medium->grid, &in_grid, 0, trial % 8);
            ty_nodes nodes;
            ty_float8 values[3];
            ty_rule_place(&r->media->sampling.gauss, &ray,
                          ty_box_clip(box, &ray, (ty_range){0, cell.until}), &nodes);
            ty_medium_density(medium, &nodes, values);
            for (int c = 0; c < 3; c++)
                assert_true(ty_float8_sum(ty_float8_abs(
                                values[c] - ty_float8_clamp(values[c], cell.low, cell.high))) <
                            1e-4);
            empty += ty_majorant_segment_peak(&cell) <= medium->negligible;
        }
        rig_close(r);
    }
    assert_true(empty > 100);
}

/* Their transmittance table is held to the direct march among the examples. */
static void shells_share_tables_that_match_their_fields(void **state)
{
    (void)state;
    rig *r = rig_open(PLANET, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    assert_int_equal(r->media->atmospheres.count, 1);
    const ty_atmosphere *atmosphere = r->media->atmospheres.items;
    assert_int_equal(atmosphere->in_table.count, 2);
    ty_rng rng = ty_rng_seed(3);
    for (int trial = 0; trial < 200; trial++) {
        const ty_medium *shell = atmosphere->in_table.items[trial % 2];
        assert_non_null(shell->altitude_lut);
        ty_nodes nodes;
        ty_altitudes altitudes;
        ty_float8 read[3] = {0}, plain[3];
        ty_ray ray = {ty_vec(0, 0, 0), ty_unit(ty_vec(1, ty_rng_unit(&rng), 0))};
        ty_rule_place(&r->media->sampling.gauss, &ray, (ty_range){0, 50 * ty_rng_unit(&rng)},
                      &nodes);
        ty_altitudes_find(atmosphere->table, &nodes, &altitudes);
        ty_altitude_lut_read(shell, &altitudes, read);
        ty_medium_density(shell, &nodes, plain);
        assert_true(ty_float8_sum(ty_float8_abs(read[1] - plain[1])) < TY_DEFAULT_TOLERANCE);
    }
    rig_close(r);
}

int main(void)
{
    static double usual = TY_DEFAULT_TOLERANCE, fine = TY_DEFAULT_TOLERANCE / 8;
    static bool anywhere = false, at_centres = true;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_density_takes_its_cheapest_way),
        cmocka_unit_test_prestate(light_matches_the_direct_march, &usual),
        cmocka_unit_test_prestate(light_matches_the_direct_march, &fine),
        cmocka_unit_test(integrals_match_the_direct_march),
        cmocka_unit_test_prestate(the_screen_cache_matches_marching_every_ray, &anywhere),
        cmocka_unit_test_prestate(the_screen_cache_matches_marching_every_ray, &at_centres),
        cmocka_unit_test(the_screen_cache_finds_the_thin_shadow_of_distant_air),
        cmocka_unit_test(a_full_page_table_changes_no_lookup),
        cmocka_unit_test(valid_cells_of_the_density_cache_match_the_field),
        cmocka_unit_test(the_density_cache_holds_up_to_the_walls_and_bakes_no_void),
        cmocka_unit_test(skipped_space_is_empty_and_ends_at_a_cloud),
        cmocka_unit_test(the_bounds_of_cells_contain_every_sample),
        cmocka_unit_test(shells_share_tables_that_match_their_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
