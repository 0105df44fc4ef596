/* Which frames of an animation show the same world. */
#include "harness.h"

static ty_digest world_at(const char *text, int frame)
{
    ty_parsed parsed = ty_parse(&(ty_parse_options){
        .files.scene_path = "a.pov",
        .text = text,
        .text_size = strlen(text),
        .animation = {true, frame, 1, 1, 2, frame, .initial_frame = 1, .final_frame = 2}});
    if (!parsed.scene)
        fail_msg("%s", parsed.error);
    ty_digest world = parsed.world;
    ty_parsed_free(&parsed);
    return world;
}

static bool is_still(const char *text)
{
    ty_digest first = world_at(text, 1);
    return !ty_digest_equal(first, (ty_digest){0}) && ty_digest_equal(first, world_at(text, 2));
}

static void what_only_steers_the_camera_leaves_the_world_alone(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "camera { location clock*x look_at z } sphere { 0, 1 }",
        "#declare C = camera { rotate clock*y } camera { C } sphere { 0, 1 }",
        "#declare P = spline { 0, x, 3, y } camera { location P(clock) } sphere { P(1), 1 }",
        "#macro At(T) <T, 0, 0> #end camera { location At(clock) } sphere { At(1), 1 }",
        "camera { #if (clock = 1) angle 40 #else translate x #end } sphere { 0, 1 }",
        "#declare Unused = sphere { 0, clock } #debug str(clock, 0, 0) sphere { 0, 1 }",
        "sphere { 0*(clock - 1.5), 1 + 0*clock }",
    };
    for (size_t i = 0; i < TY_COUNT(texts); i++)
        if (!is_still(texts[i]))
            fail_msg("This moves: %s", texts[i]);
}

static void any_other_change_makes_another_world(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "sphere { 0, clock }",
        "sphere { 0, 1 pigment { rgb 1 filter clock/2 } }",
        "light_source { 0, rgb clock }",
        "#declare S = sphere { clock*x, 1 } #declare U = union { object { S } box { 0, 1 } } U",
        "#declare T = transform { rotate clock } box { 0, 1 transform T }",
        "#declare M = color_map { [clock/3 rgb 1] } box { 0, 1 pigment { bozo color_map { M } } }",
        ("#declare A = array[2] { finish { phong 1 }, finish { phong 0 } }"
         "box { 0, 1 finish { A[clock - 1] } }"),
        "#declare D = dictionary { .p : pigment { rgb clock } } box { 0, 1 pigment { D.p } }",
        "#declare F = function { x*clock } box { 0, 1 pigment { function { F(x, y, z) } } }",
        "#declare V = clock*x; box { 0, 1 pigment { function { y*V.x } } }",
        ("#declare P = spline { 0, x, 1, clock*y } #declare F = function { spline { P } }"
         "box { 0, 1 pigment { function { F(x).y } } }"),
        "box { 0, 1 pigment { function { #if (clock = 1) sin #else cos #end (x) } } }",
        ("#declare F = function(a, b) { #if (clock = 1) a #else b #end }"
         "box { 0, 1 pigment { function { F(x, y) } } }"),
        "box { 0, 1 #if (clock = 1) no_shadow #else no_image #end }",
        "#for (I, 1, clock) box { 0, 1 } #end",
        "#default { finish { diffuse clock } } box { 0, 1 }",
        "#default { pigment { rgb clock } } #declare B = box { 0, 1 } B",
        "#version 3.5 + clock/10; box { 0, 1 } #version 3.7;",
        "#declare R = seed(clock); sphere { 0, rand(R) }",
        ("#declare R = seed(1); camera { #if (clock = 1) rotate rand(R) #end } sphere { 0, rand(R) "
         "}"),
        "#declare B = box { 0, clock } sphere { max_extent(B), 1 }",
        "global_settings { max_trace_level clock }",
    };
    for (size_t i = 0; i < TY_COUNT(texts); i++)
        if (ty_digest_equal(world_at(texts[i], 1), world_at(texts[i], 2)))
            fail_msg("This counts as still: %s", texts[i]);
}

/* A fluid reads the clock by itself. */
static void a_fluid_is_never_still(void **state)
{
    (void)state;
    assert_false(is_still("box { 0, 1 hollow interior { media { absorption 1 density {"
                          "fluid { 0, 1 resolution 4 source { box { 0, 0.5 } } } } } } }"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_only_steers_the_camera_leaves_the_world_alone),
        cmocka_unit_test(any_other_change_makes_another_world),
        cmocka_unit_test(a_fluid_is_never_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
