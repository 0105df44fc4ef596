/* Single pixels against the closed forms of the shading model. */
#include "fixture.h"

/* A white wall that faces the camera, and a light 60 degrees off its normal, 2 away. */
#define WALL "plane { -z, 0 pigment { rgb 1 } "
#define LIGHT "light_source { <sqrt(3), 0, -1> rgb 1 "

static void diffuse_follows_the_cosine(void **state)
{
    (void)state;
    assert_grey(color_of(WALL "}" LIGHT "}"), 0.5);
    assert_grey(color_of(WALL "finish { brilliance 3 ambient 0.2 } }" LIGHT "}"), 0.325);
}

static void light_from_behind_is_off_by_default(void **state)
{
    (void)state;
    assert_grey(color_of(WALL "} light_source { z rgb 1 }"), 0);
    assert_grey(color_of(WALL "double_illuminate } light_source { z rgb 1 }"), 1);
    assert_grey(color_of(WALL "finish { diffuse 1, 0.3 } } light_source { z rgb 1 }"), 0.3);
}

static void highlights_follow_their_lobes(void **state)
{
    (void)state;
    assert_grey(color_of(WALL "finish { diffuse 0 phong 1 phong_size 2 } }" LIGHT "}"), 0.25);
    assert_grey(color_of(WALL "finish { diffuse 0 specular 1 roughness 0.5 } }" LIGHT "}"), 0.75);
    assert_grey(color_of(WALL "finish { diffuse 0 phong 1 phong_size 2 } }" LIGHT "shadowless }"),
                0);
}

static void lights_fade_and_have_cones(void **state)
{
    (void)state;
    assert_grey(color_of(WALL "}" LIGHT "fade_distance 1 fade_power 2 }"), 0.5 * 2 / 5);
    assert_grey(color_of(WALL "}" LIGHT "spotlight point_at <sqrt(3), 0, 0> }"), 0);
    assert_grey(color_of(WALL "}" LIGHT "spotlight parallel point_at <sqrt(3), 0, 0> }"), 1);
    assert_grey(color_of(WALL "}" LIGHT "spotlight radius 70 falloff 80 tightness 2 "
                              "point_at <sqrt(3), 0, 0> }"),
                0.125);
    assert_grey(color_of(WALL "} light_source { <1, 0, -1> rgb 1 cylinder radius 0.5 falloff 1.5 "
                              "point_at x }"),
                0.5);
}

static void each_surface_filters_a_shadow(void **state)
{
    (void)state;
#define BALL WALL "}" LIGHT "} sphere { <sqrt(3), 0, -1>/2, 0.25 "
    assert_grey(color_of(BALL "}"), 0);
    assert_grey(color_of(BALL "no_shadow }"), 0.5);
    assert_rgb(color_of(BALL "pigment { rgbf <1, 0.5, 0, 1> } }"), 0.5, 0.125, 0);
    assert_grey(color_of(BALL "pigment { rgbt 1 } interior { fade_distance 1 fade_power 1001 } }"),
                0.5 * exp(-0.5));
}

static void an_area_light_is_partly_hidden(void **state)
{
    (void)state;
    assert_grey(color_of(WALL "} light_source { -4*z rgb 1 area_light x, y, 4, 4 }"
                              "box { <0.1, -9, -2>, <9, 9, -2.1> }"),
                0.75);
}

static void a_projector_passes_only_its_own_shape_of_light(void **state)
{
    (void)state;
    assert_grey(
        color_of(WALL "}" LIGHT "projected_through { sphere { <sqrt(3), 0, -1>/2, 0.1 } } }"), 0.5);
    assert_grey(color_of(WALL "}" LIGHT "projected_through { sphere { y, 0.1 } } }"), 0);
}

static void light_groups_keep_their_lights(void **state)
{
    (void)state;
    assert_grey(color_of(WALL "} light_group { " LIGHT "} }"), 0);
    assert_grey(color_of(LIGHT "} light_group { " WALL "} }"), 0);
    assert_grey(color_of(LIGHT "} light_group { " LIGHT "}" WALL "} global_lights on }"), 1);
}

static void layers_stack_and_maps_blend(void **state)
{
    (void)state;
    assert_rgb(color_of("plane { -z, 0 texture { Glow(x) }"
                        "texture { pigment { rgbt <0, 1, 0, 0.25> } finish { emission 1 } } }"),
               0.25, 0.75, 0);
    assert_rgb(color_of("plane { -z, 0 texture { gradient x texture_map { [0 Glow(x)] [1 Glow(z)] }"
                        "translate -0.25*x } }"),
               0.75, 0, 0.25);
    assert_rgb(
        color_of("plane { -z, 0 texture { average texture_map { [1 Glow(x)] [4 Glow(y)] } } }"),
        0.2, 0.8, 0);
}

static void parts_inherit_textures_where_the_parent_left_them(void **state)
{
    (void)state;
#define RAMP "pigment { gradient x } finish { emission 1 }"
    assert_grey(color_of("union { union { sphere { 0, 1 translate 0.3*x } sphere { 9, 1 } " RAMP
                         "translate -0.1*x } sphere { 9, 1 } Glow(x) translate -0.3*x }"),
                0.4);
}

static void a_surface_may_have_other_textures(void **state)
{
    (void)state;
    assert_rgb(color_of("sphere { 0, 20 texture { Glow(x) } interior_texture { Glow(y) } }"), 0, 1,
               0);
    assert_rgb(color_of("difference { union { sphere { 0, 1 Glow(x) } sphere { 0, 2 Glow(z) } }"
                        "plane { z, 0 } cutaway_textures }"),
               0.5, 0, 0.5);
    assert_rgb(color_of("mesh2 { vertex_vectors { 3, <0, 1, 0>, <-1, -1, 0>, <1, -1, 0> }"
                        "texture_list { 3, texture { Glow(x) } texture { Glow(y) } "
                        "texture { Glow(z) } } face_indices { 1, <0, 1, 2>, 0, 1, 2 } }"),
               0.5, 0.25, 0.25);
}

static void fresnel_reflects_four_parts_in_a_hundred(void **state)
{
    (void)state;
    assert_grey(color_of("background { rgb 1 } plane { -z, 0 finish { reflection { 0, 1 fresnel } }"
                         "interior { ior 1.5 } }"),
                0.04);
}

/* Through a face at 45 degrees, the ray is turned by 45 degrees less asin(sin 45 / 1.5). */
static void refraction_follows_snell(void **state)
{
    (void)state;
    assert_grey(color_of("plane { -z, 0 rotate -45*y pigment { rgbt 1 } interior { ior 1.5 } }"
                         "plane { -z, -1 pigment { function { abs(x) } } finish { emission 1 } }"),
                tan(TY_PI / 4 - asin(sqrt(0.5) / 1.5)));
}

static void dispersed_white_light_stays_white(void **state)
{
    (void)state;
    assert_rgb(color_of("background { rgb 1 } sphere { 0.3*x, 1 pigment { rgbt 1 }"
                        "interior { ior 1.5 dispersion 1.1 } }"),
               0.994, 1, 0.996);
}

static void mirrors_stop_at_the_trace_level(void **state)
{
    (void)state;
    assert_grey(color_of("global_settings { max_trace_level 3 }"
                         "sphere { 0, 20 pigment { rgb 1 } finish { emission 1 reflection 0.5 } }"),
                1.75);
}

static void clear_surfaces_use_neither_levels_nor_stack(void **state)
{
    (void)state;
    assert_grey(
        color_of("background { rgb 0.5 }"
                 "#for (I, 1, 20000) box { <-1, -1, I>, <1, 1, I + 0.5> pigment { rgbt 1 } }"
                 "#end"),
        0.5);
}

static void flags_hide_objects_from_kinds_of_ray(void **state)
{
    (void)state;
#define MIRROR "plane { -z, 0 finish { reflection 0.5 } } sphere { -5*z, 1 Glow(1) "
    assert_grey(color_of(MIRROR "no_image }"), 0.5);
    assert_grey(color_of(MIRROR "no_image no_reflection }"), 0);
}

static void fog_fills_all_but_solids(void **state)
{
    (void)state;
#define FOG "fog { distance 10 rgb 1 "
    assert_grey(color_of(FOG "} plane { -z, 0 }"), 1 - exp(-1));
    assert_grey(color_of(FOG "} plane { z, 0 }"), 0);
    assert_grey(color_of(FOG "} plane { z, 0 hollow }"), 1 - exp(-1));
    assert_grey(color_of(FOG "fog_type 2 up z fog_offset -10 fog_alt 10 } plane { -z, 0 }"),
                1 - exp(-TY_PI / 4));
}

static void shading_is_the_same_at_any_scale(void **state)
{
    (void)state;
#define SCALED                                                                       \
    "camera { location <0, 0, -10>*S } light_source { <sqrt(3), 0, -1>*S rgb 1 }"    \
    "sphere { z, 1 pigment { rgb 1 } scale S } sphere { -3*z, 1 pigment { rgbt 1 } " \
    "interior { ior 1.5 } scale S }"
    assert_grey(color_of("#declare S = 1e-6;" SCALED), 0.5);
    assert_grey(color_of("#declare S = 1e11;" SCALED), 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diffuse_follows_the_cosine),
        cmocka_unit_test(light_from_behind_is_off_by_default),
        cmocka_unit_test(highlights_follow_their_lobes),
        cmocka_unit_test(lights_fade_and_have_cones),
        cmocka_unit_test(each_surface_filters_a_shadow),
        cmocka_unit_test(an_area_light_is_partly_hidden),
        cmocka_unit_test(a_projector_passes_only_its_own_shape_of_light),
        cmocka_unit_test(light_groups_keep_their_lights),
        cmocka_unit_test(layers_stack_and_maps_blend),
        cmocka_unit_test(parts_inherit_textures_where_the_parent_left_them),
        cmocka_unit_test(a_surface_may_have_other_textures),
        cmocka_unit_test(fresnel_reflects_four_parts_in_a_hundred),
        cmocka_unit_test(refraction_follows_snell),
        cmocka_unit_test(dispersed_white_light_stays_white),
        cmocka_unit_test(mirrors_stop_at_the_trace_level),
        cmocka_unit_test(clear_surfaces_use_neither_levels_nor_stack),
        cmocka_unit_test(flags_hide_objects_from_kinds_of_ray),
        cmocka_unit_test(fog_fills_all_but_solids),
        cmocka_unit_test(shading_is_the_same_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
