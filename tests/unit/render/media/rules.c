/* POV-Ray's rules on which lights are attenuated and which media are seen, and the warnings. */
#include "direct.h"

#include <string.h>

#define CAMERA "camera { location -5*z look_at 0 }"
#define ROOM(density) "box { -4, 4 Clear() interior { media { absorption rgb 0.5 " density " } } }"
#define NEARLY_EVEN "density { bozo color_map { [0 rgb 1] [1 rgb 0.999] } }"

static double depth_at(const char *scene, ty_vec3 point)
{
    rig *r = rig_open(scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    double depth = -log(rig_transmittance(r, point).g);
    rig_close(r);
    return depth;
}

static void a_light_inside_is_attenuated_only_if_asked(void **state)
{
    (void)state;
    ty_vec3 point = ty_vec(0, -3, 0);
    assert_float_equal(depth_at(CAMERA "light_source { 0 rgb 1 }" ROOM(""), point), 0, 1e-4);
    assert_float_equal(depth_at(CAMERA "light_source { 0 rgb 1 }" ROOM(NEARLY_EVEN), point), 0,
                       1e-4);
    assert_float_equal(
        depth_at(CAMERA "light_source { 0 rgb 1 media_attenuation on }" ROOM(""), point), 1.5,
        1e-4);
    assert_float_equal(depth_at(CAMERA "light_source { 9*y rgb 1 }" ROOM(""), point), 3.5, 1e-4);
    assert_float_equal(
        depth_at(CAMERA "light_source { 9*y rgb 1 } media { absorption rgb 0.1 }", point), 0, 1e-4);
    assert_float_equal(
        depth_at(CAMERA
                 "light_source { 9*y rgb 1 media_attenuation on } media { absorption rgb 0.1 }",
                 point),
        1.2, 1e-4);
}

static void a_pane_brings_the_attenuation_back(void **state)
{
    (void)state;
#define PANE CAMERA "light_source { 0 rgb 1 } box { <-3, -1.1, -3>, <3, -1, 3> Clear() }"
    assert_float_equal(depth_at(PANE ROOM(""), ty_vec(0, -3, 0)), 1, 1e-4);
    assert_float_equal(depth_at(PANE ROOM(NEARLY_EVEN), ty_vec(0, -3, 0)), 1, 0.02);
}

static void no_shadow_casts_none(void **state)
{
    (void)state;
    assert_float_equal(depth_at(CAMERA
                                "light_source { 9*y rgb 1 } object { " ROOM("") " no_shadow }",
                                ty_vec(0, -5, 0)),
                       0, 1e-6);
}

static void a_ray_pays_only_for_the_media_that_it_meets(void **state)
{
    (void)state;
    rig *r = rig_open(CAMERA "#for (I, 0, 999) sphere { 3*I*x, 1 Clear() interior { media { "
                             "emission rgb 1 density { spherical translate 3*I*x } } } } #end",
                      ty_simd_best(), TY_DEFAULT_TOLERANCE);
    ty_segment segment = rig_segment(r, 480, 270);
    assert_float_equal(rig_march(r, &segment).radiance.r, 1, TY_DEFAULT_TOLERANCE);
    assert_in_range(r->thread->counts.panels, 1, 8);
    rig_close(r);
}

/* The ball is two pixels across, and no node of the screen cache meets it. */
static void a_small_container_between_nodes_is_seen(void **state)
{
    (void)state;
    rig *r =
        rig_open("camera { orthographic location <480, -270, -9> right 960*x up 540*y } sphere { "
                 "<106.5, -106.5, 0>, 1 Clear() interior { media { emission rgb 0.25 } } }",
                 ty_simd_best(), TY_DEFAULT_TOLERANCE);
    ty_segment segment = rig_segment(r, 106.5, 106.5);
    assert_float_equal(rig_cached_integral(r, &segment).radiance.r, 0.5, 1e-4);
    rig_close(r);
}

/* A ray that passes `inside` within an edge of the cube meets a column of inside^2 / sqrt(2). */
static void a_cut_corner_is_seen(void **state)
{
    (void)state;
    rig *r =
        rig_open("camera { orthographic location -5*z right 4*x up 2.25*y } box { -2, 2 Clear() "
                 "interior { media { emission rgb 4 density { boxed rotate 45*y } } } }",
                 ty_simd_best(), TY_DEFAULT_TOLERANCE);
    for (int column = 740; column < 819; column++) {
        double inside = sqrt(2) - (column - 480) / 240.0;
        ty_segment segment = rig_segment(r, column, 270);
        ty_segment_radiance want = {ty_rgb_all((float)(4 * inside * inside / sqrt(2))),
                                    ty_rgb_all(1)};
        assert_true(integral_distance(rig_march(r, &segment), want) < TY_DEFAULT_TOLERANCE);
    }
    rig_close(r);
}

static void assert_warning(const char *scene, const char *place, const char *words)
{
    rig *r = rig_open(scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    if (place) {
        assert_non_null(strstr(r->warnings, place));
        assert_non_null(strstr(r->warnings, words));
        assert_null(strstr(strstr(r->warnings, words) + 1, words));
    } else {
        assert_string_equal(r->warnings, "");
    }
    rig_close(r);
}

static void likely_mistakes_are_named_once(void **state)
{
    (void)state;
    assert_warning(CAMERA "#for (I, 1, 3)\nsphere { I, 1 interior { media { emission 1 } } } #end",
                   "test.pov:3:1: warning", "not 'hollow'");
    assert_warning(CAMERA "\n" ROOM("density { function { 2 + x } }"),
                   "test.pov:3:", "wrap around");
    assert_warning(CAMERA ROOM("density { function { 0.5 + x/8 } }"), NULL, NULL);
    assert_warning(CAMERA "plane { y, -1 }" ROOM("density { function { exp(-y - 1) } }"), NULL,
                   NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_inside_is_attenuated_only_if_asked),
        cmocka_unit_test(a_pane_brings_the_attenuation_back),
        cmocka_unit_test(no_shadow_casts_none),
        cmocka_unit_test(a_ray_pays_only_for_the_media_that_it_meets),
        cmocka_unit_test(a_small_container_between_nodes_is_seen),
        cmocka_unit_test(a_cut_corner_is_seen),
        cmocka_unit_test(likely_mistakes_are_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
