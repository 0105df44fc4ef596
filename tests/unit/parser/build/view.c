/* The camera, the atmosphere and the settings. */
#include "scenes.h"

#define CAMERA(version, items) (&scene_of(version "camera { " items " }")->camera)

static void camera_items_act_in_a_fixed_order(void **state)
{
    (void)state;
    const ty_camera_settings *camera =
        CAMERA(MODERN, "translate y angle 90 look_at 0 right 4 * x location 5 * x");
    assert_vector(camera->location, 5, 1, 0);
    assert_vector(camera->direction, -2, 0, 0);
    assert_vector(camera->right, 0, 0, 4);
}

static void old_camera_items_act_as_written(void **state)
{
    (void)state;
    const ty_camera_settings *camera =
        CAMERA("#version 3.1;", "translate y angle 90 look_at y + z location 5 * x");
    assert_vector(camera->location, 5, 0, 0);
    assert_vector(camera->direction, 0, 0, 0.665);
}

static void look_at_keeps_the_handedness(void **state)
{
    (void)state;
    const ty_camera_settings *camera = CAMERA(MODERN, "right -x sky z look_at y");
    assert_vector(camera->right, 1, 0, 0);
    assert_vector(camera->up, 0, 0, 1);
    assert_vector(CAMERA(MODERN, "look_at -y")->up, 0, 0, 1);
}

static void an_orthographic_camera_fits_its_target(void **state)
{
    (void)state;
    assert_vector(CAMERA(MODERN, "orthographic look_at 3 * z")->up, 0, 3, 0);
    assert_vector(CAMERA(MODERN, "orthographic look_at 3 * z up y")->up, 0, 1, 0);
}

static void a_declared_camera_is_not_resolved_twice(void **state)
{
    (void)state;
    const ty_camera_settings *camera =
        CAMERA("#declare C = camera { orthographic look_at 3 * z focal_point 2 * z translate x }",
               "C translate x");
    assert_vector(camera->location, 2, 0, 0);
    assert_vector(camera->up, 0, 3, 0);
    assert_near(camera->lens.focal_distance, 2);
}

static void a_spherical_camera_has_two_angles(void **state)
{
    (void)state;
    assert_near(CAMERA(MODERN, "spherical")->angle, 360);
    assert_near(CAMERA(MODERN, "spherical angle 100")->vertical_angle, 50);
    assert_near(CAMERA(MODERN, "spherical angle 100 70")->vertical_angle, 70);
}

static void the_version_at_the_end_decides_the_settings(void **state)
{
    (void)state;
    const ty_settings *settings = &scene_of("")->settings;
    assert_int_equal(settings->working_gamma.kind, TY_TRANSFER_NONE);
    assert_true(settings->legacy_opacity);
    assert_int_equal(settings->noise_generator, 2);

    settings = &scene_of("#version 3.1; #version 3.7;")->settings;
    assert_near(settings->working_gamma.gamma, 1);
    assert_false(settings->legacy_opacity);

    assert_int_equal(scene_of("#version 3.1;")->settings.noise_generator, 1);
}

static void only_the_first_gamma_counts(void **state)
{
    (void)state;
    const ty_scene *scene = scene_of("global_settings { assumed_gamma srgb assumed_gamma 1 }");
    assert_int_equal(scene->settings.working_gamma.kind, TY_TRANSFER_SRGB);
}

static void a_fog_turns_but_does_not_move(void **state)
{
    (void)state;
    const ty_scene *scene = scene_of("#declare F = fog { rgb 0.5 distance 9 up 2 * x }"
                                     "fog { F rotate 90 * z translate x } fog { rgb 1 }");
    assert_int_equal(scene->fogs.count, 1);
    assert_vector(scene->fogs.items->up, 0, 1, 0);
    assert_near(scene->fogs.items->distance, 9);
    assert_non_null(strstr(warnings, "no distance"));
}

static void an_old_background_is_opaque(void **state)
{
    (void)state;
    assert_near(scene_of("background { rgbt 1 }")->background.transmit, 0);
    assert_near(scene_of(MODERN "background { rgbt 1 }")->background.transmit, 1);
}

static void degenerate_views_are_refused(void **state)
{
    (void)state;
    assert_refused("camera { location x look_at x }", "its own location");
    assert_refused("camera { up 0 }", "up vector has no length");
    assert_refused("camera { angle 180 }", "below 180");
    assert_refused("camera { mesh_camera { 1, 0 } }", "mesh");
    assert_refused("global_settings { assumed_gamma 0 }", "above 0");
    assert_refused("rainbow { direction y color_map { [0 rgb 1] } }", "along its direction");
    assert_refused("sky_sphere { }", "no pigment");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(camera_items_act_in_a_fixed_order),
        cmocka_unit_test(old_camera_items_act_as_written),
        cmocka_unit_test(look_at_keeps_the_handedness),
        cmocka_unit_test(an_orthographic_camera_fits_its_target),
        cmocka_unit_test(a_declared_camera_is_not_resolved_twice),
        cmocka_unit_test(a_spherical_camera_has_two_angles),
        cmocka_unit_test(the_version_at_the_end_decides_the_settings),
        cmocka_unit_test(only_the_first_gamma_counts),
        cmocka_unit_test(a_fog_turns_but_does_not_move),
        cmocka_unit_test(an_old_background_is_opaque),
        cmocka_unit_test(degenerate_views_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, free_scene);
}
