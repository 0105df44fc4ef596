/* Samples that are traced together, against the plain tracer. */
#include "../media/direct.h"

#include "render/renderer.h"
#include "render/surface/breadth_first.h"

#define CAMERA "camera { location <0.3, 2, -9> right x*16/9 angle 50 look_at <0, 1, 0> }"
#define LAMP "light_source { <6, 9, -5> rgb <1, 0.9, 0.7> }"
#define FLOOR                                      \
    "#default { pigment { rgb <0.8, 0.6, 0.4> } }" \
    "plane { y, 0 pigment { checker rgb 0.2 rgb 0.7 } finish { reflection 0.2 } }"
#define MATT                                                                                 \
    "sphere { <-2.5, 1, 0>, 1 pigment { marble turbulence 0.8 scale 0.4 } }"                 \
    "cone { 3*x, 0.8, <3, 2, 0>, 0.2 pigment { granite } finish { specular 0.5 } }"          \
    "difference { box { -1, 1 } sphere { <0.5, 0.5, -1>, 0.9 } rotate 20*y translate y "     \
    "pigment { wood turbulence 0.1 scale 0.3 } normal { bumps 0.4 scale 0.2 } }"             \
    "torus { 0.6, 0.2 rotate 60*x translate <1, 3, -1> no_image } sphere { <-1, 3, 0>, 0.5 " \
    "no_shadow no_reflection }"
#define GLASS                                                                                 \
    "sphere { <-1, 1, -2>, 1 pigment { rgbf <0.8, 1, 0.9, 0.9> } finish { reflection { 0.1, " \
    "0.8 fresnel } } interior { ior 1.5 fade_distance 2 fade_power 2 } }"                     \
    "box { <0.5, 0, -3>, <2, 2, -2.9> pigment { bozo scale 0.3 color_map { [0 rgbt 0.9] [1 "  \
    "rgbf <1, 0, 0, 0.5>] } } }"                                                              \
    "sphere { <2, 1.5, 2>, 1.5 finish { reflection { 0.7 exponent 0.6 } } }"
#define SMOKE                                                                        \
    "light_source { <-2, 6, -3> rgb 1 media_attenuation on }"                        \
    "sphere { <0, 3, -1>, 2.5 Clear() interior { media { scattering { 1, rgb 0.4 } " \
    "density { bozo } } } }"

static const char *const scenes[] = {
    CAMERA LAMP FLOOR MATT "sky_sphere { pigment { bozo turbulence 0.5 scale 0.2 } }",
    CAMERA LAMP FLOOR MATT GLASS "fog { distance 20 rgb 0.6 }",
    CAMERA LAMP FLOOR MATT GLASS SMOKE,
    CAMERA FLOOR MATT "light_source { <3, 8, -5> rgb 1 area_light 2*x, 2*z, 3, 3 }"
                      "light_group { light_source { -5*z rgb x } sphere { <0, 3, 2>, 1 } }",
    CAMERA FLOOR MATT "#for (I, 1, 70) light_source { vrotate(<5, 4, 0>, 5*I*y) rgb 0.02 } #end",

    /* Each ray between these panes splits in two, so a sample has more than it may queue. */
    "global_settings { max_trace_level 5 adc_bailout 0 }" CAMERA LAMP FLOOR
    "#for (I, 0, 3) plane { z, I hollow pigment { rgbt 0.6 } finish { reflection 0.4 } } #end",
};

/* Each area has more samples than are traced at once. */
enum { SIDE = 34, SAMPLES = SIDE * SIDE, AREAS = 2 };

typedef struct trial {
    rig *r;
    ty_renderer renderer;
    ty_tracer *tracer;
} trial;

static void open_trial(trial *t, const char *scene)
{
    rig *r = rig_open(scene, ty_simd_best(), 4 * TY_DEFAULT_TOLERANCE);
    *t = (trial){r, .renderer.scene = r->scene};
    ty_renderer_prepare(&t->renderer, &r->arena, r->pool);
    ty_renderer_solve_media(&t->renderer, &r->arena, r->pool);
    ty_renderer_solve_surfaces(&t->renderer, &r->arena, r->pool);
    t->tracer = ty_renderer_thread_of(&t->renderer, r->pool->workers)->tracer;
}

/* The first area is spread over the picture, and the others are of neighbouring pixels. */
static void list_places(int area, ty_uv *places)
{
    ty_rng rng = ty_rng_seed((uint64_t)area);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            double x = ty_rng_between(&rng, 150, 810), y = ty_rng_between(&rng, 100, 500);
            *places++ = area == 0 ? (ty_uv){x, y} : (ty_uv){380.5 + column, 330.5 + row};
        }
}

static void for_each_area(void (*check)(ty_tracer *, const ty_uv *places, const ty_rgba *found))
{
    for (size_t i = 0; i < TY_COUNT(scenes); i++) {
        trial t;
        open_trial(&t, scenes[i]);
        for (int area = 0; area < AREAS; area++) {
            ty_uv places[SAMPLES];
            ty_rgba found[SAMPLES];
            list_places(area, places);
            ty_trace_pinholes(t.tracer, places, SAMPLES, found);
            check(t.tracer, places, found);
        }
        rig_close(t.r);
    }
}

/* A tenth of a step of 8 bits is allowed for rounding. */
static void check_plain(ty_tracer *tracer, const ty_uv *places, const ty_rgba *found)
{
    for (int i = 0; i < SAMPLES; i++) {
        ty_rgba expected = ty_trace_pinhole(tracer, places[i].u, places[i].v);
        for (int c = 0; c < 4; c++)
            if (!(fabsf(found[i][c] - expected[c]) < 0.1f / 255))
                fail_msg("%g for %g at %g, %g", found[i][c], expected[c], places[i].u, places[i].v);
    }
}

static void check_alone(ty_tracer *tracer, const ty_uv *places, const ty_rgba *found)
{
    for (int i = SAMPLES - 1; i >= 0; i--) {
        ty_rgba own;
        ty_trace_pinholes(tracer, &places[i], 1, &own);
        assert_memory_equal(&own, &found[i], sizeof own);
    }
}

static void samples_together_show_what_single_ones_do(void **state)
{
    (void)state;
    for_each_area(check_plain);
}

static void a_sample_does_not_depend_on_the_others(void **state)
{
    (void)state;
    for_each_area(check_alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_together_show_what_single_ones_do),
        cmocka_unit_test(a_sample_does_not_depend_on_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
