/* Blocks of pixels, against the plain tracer. */
#include "../media/direct.h"

#include "render/renderer.h"

#define CAMERA "camera { location <0.3, 2, -9> right x*16/9 angle 50 look_at <0, 1, 0> }"
#define SUN "light_source { <600, 500, -300> rgb <1, 0.9, 0.7> parallel point_at 0 }"
#define SPOT                                                                                      \
    "light_source { <-2, 5, -2> rgb 3 spotlight point_at 0 radius 15 falloff 30 fade_distance 3 " \
    "fade_power 2 media_attenuation on }"
#define SOLIDS                                                                                     \
    "#default { pigment { rgb <0.8, 0.6, 0.4> } } plane { y, 0 pigment { checker rgb 0.2 rgb 0.7 " \
    "} }"                                                                                          \
    "sphere { <-2, 1, 0>, 1 scale <1, 1.3, 1> } cone { 3*x, 0.8, <3, 2, 0>, 0.2 finish { "         \
    "emission 0.1 } }"                                                                             \
    "difference { box { -1, 1 } sphere { <0.5, 0.5, -1>, 0.9 } cylinder { -2*x, 2*x, 0.4 } "       \
    "rotate 20*y translate y }"                                                                    \
    "torus { 0.6, 0.2 translate <1, 3, -1> } sphere { <-4, 3, 2>, 0.7 finish { phong 1 "           \
    "reflection 0.5 } }"
#define HAZE(kind) \
    "box { -12, 12 Clear() interior { media { " kind " scattering { 1, rgb 0.03 } } } }"

static const char *const scenes[] = {
    CAMERA SUN SOLIDS "background { rgb <0.2, 0.4, 0.8> }",
    CAMERA SUN SPOT SOLIDS
    "sky_sphere { pigment { gradient y color_map { [0 rgb 1] [1 rgb z] } } }",
    CAMERA SPOT SOLIDS HAZE(""),
    CAMERA SUN SOLIDS HAZE("physical"),
    CAMERA SUN SOLIDS "#for (I, -3, 3) sphere { <I, 1.5 + sin(I), -3>, 0.3 Clear() interior { "
                      "media { emission 1 } } } #end",
};

enum { SIDE = 24, PIXELS = SIDE * SIDE, AREAS = 40 };

typedef struct trial {
    rig *r;
    ty_renderer renderer;
    ty_tracer *tracer;
    ty_tracer_blocks blocks;
    size_t served; /* The pixels that blocks have taken. */
} trial;

static ty_block_mask count_served(void *context, int x, int y, ty_block_mask wanted,
                                  ty_rgba radiance[TY_BLOCK_PIXELS])
{
    trial *t = context;
    ty_block_mask done = t->blocks.trace(t->blocks.context, x, y, wanted, radiance);
    t->served += (size_t)__builtin_popcountll(done);
    return done;
}

static trial open_trial(const char *scene)
{
    rig *r = rig_open(scene, ty_simd_best(), 4 * TY_DEFAULT_TOLERANCE);
    trial t = {r, .renderer.scene = r->scene};
    ty_renderer_prepare(&t.renderer, &r->arena, r->pool);
    ty_renderer_solve_media(&t.renderer, &r->arena, r->pool);
    ty_renderer_solve_surfaces(&t.renderer, &r->arena, r->pool);
    t.tracer = ty_renderer_thread_of(&t.renderer, r->pool->workers)->tracer;
    t.blocks = t.tracer->blocks;
    assert_non_null(t.blocks.context);
    return t;
}

static void sample(trial *t, ty_rect area, bool in_blocks, ty_pixel *pixels)
{
    t->tracer->blocks = (ty_tracer_blocks){in_blocks ? t : NULL, count_served};
    ty_renderer_sample(&t->renderer, t->r->pool->workers, area, NULL, pixels);
}

static ty_rect random_area(ty_rng *rng)
{
    int left = (int)ty_rng_between(rng, 200, 800), top = (int)ty_rng_between(rng, 120, 420);
    return (ty_rect){left, top, left + SIDE, top + SIDE};
}

/* A ray that grazes an edge may fall on either side of it. Any other is within half a step of 8
 * bits. */
static void blocks_show_what_single_rays_do(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(scenes); i++) {
        trial t = open_trial(scenes[i]);
        ty_rng rng = ty_rng_seed(i);
        int differing = 0;
        for (int k = 0; k < AREAS; k++) {
            ty_rect area = random_area(&rng);
            ty_pixel found[PIXELS], expected[PIXELS];
            sample(&t, area, true, found);
            sample(&t, area, false, expected);
            for (int pixel = 0; pixel < PIXELS; pixel++)
                differing += !(ty_rgb_peak(ty_rgb_sub(found[pixel].rgb, expected[pixel].rgb)) +
                                   fabsf(found[pixel].alpha - expected[pixel].alpha) <
                               0.5f / 255);
        }
        assert_in_range(t.served, AREAS * PIXELS / 2, AREAS * PIXELS);
        assert_in_range(differing, 0, AREAS * PIXELS / 1000);
        rig_close(t.r);
    }
}

static void a_pixel_does_not_depend_on_the_area_about_it(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(scenes); i++) {
        trial t = open_trial(scenes[i]);
        ty_rng rng = ty_rng_seed(i);
        for (int k = 0; k < AREAS; k++) {
            ty_rect area = random_area(&rng);
            ty_pixel all[PIXELS], own;
            sample(&t, area, true, all);
            for (int step = 0; step < SIDE; step++) {
                int x = area.left + step, y = area.top + step;
                sample(&t, (ty_rect){x, y, x + 1, y + 1}, true, &own);
                assert_memory_equal(&own, &all[step * SIDE + step], sizeof own);
            }
        }
        rig_close(t.r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_show_what_single_rays_do),
        cmocka_unit_test(a_pixel_does_not_depend_on_the_area_about_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
