/* Moving a description never changes the original, and copies only what must differ. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "scene/scene.h"

static ty_error_context errors;
static ty_arena arena = {.errors = &errors};

static void plain_lower_layers_stay_shared(void **state)
{
    (void)state;
    ty_pigment plain = ty_pigment_plain((ty_color){0}), marble = plain;
    ty_pattern_choose(&marble.pattern, TY_PATTERN_MARBLE);
    ty_texture bottom = {.pigment = &plain};
    ty_texture middle = {.pigment = &marble, .below = &bottom};
    ty_texture top = {.pigment = &plain, .below = &middle};
    ty_transform shift = ty_transform_translate(ty_vec(1, 0, 0));

    const ty_texture *once = ty_texture_transformed(&arena, &top, &shift);
    const ty_texture *twice = ty_texture_transformed(&arena, once, &shift);
    assert_true(twice->transform->forward.offset.x == 2);
    assert_true(twice->below->transform->forward.offset.x == 2);
    assert_ptr_equal(twice->below->below, &bottom);
    assert_ptr_equal(once->below->transform, &shift);
    assert_null(middle.transform);
}

static void only_an_interior_with_media_is_copied(void **state)
{
    (void)state;
    ty_transform shift = ty_transform_translate(ty_vec(1, 0, 0));
    ty_interior interior = ty_default_interior;
    assert_ptr_equal(ty_interior_transformed(&arena, &interior, &shift), &interior);

    ty_medium_description medium = {0};
    interior.media = &medium;
    interior.media_count = 1;
    assert_ptr_equal(ty_interior_transformed(&arena, &interior, &shift)->media->transform, &shift);
    assert_null(medium.transform);
}

static void a_lights_area_turns_but_does_not_shift(void **state)
{
    (void)state;
    ty_transform turn = ty_transform_rotate(ty_vec(0, 0, 90));
    ty_transform shift = ty_transform_translate(ty_vec(0, 0, 5));
    ty_transform both = ty_transform_then(&turn, &shift);
    ty_light_source light = {.point_at = ty_vec(3, 0, 0), .area.axis = {ty_vec(2, 0, 0)}};
    ty_light_transform(&arena, &light, &both);
    assert_true(ty_length(ty_sub(light.position, ty_vec(0, 0, 5))) < 1e-12);
    assert_true(ty_length(ty_sub(light.axis, ty_vec(0, 1, 0))) < 1e-12);
    assert_true(ty_length(ty_sub(light.area.axis[0], ty_vec(0, 2, 0))) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_lower_layers_stay_shared),
        cmocka_unit_test(only_an_interior_with_media_is_copied),
        cmocka_unit_test(a_lights_area_turns_but_does_not_shift),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ty_arena_free(&arena);
    return failures;
}
