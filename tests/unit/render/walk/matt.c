/* Packets of walks on matt surfaces, against walks that are shaded one by one. */
#include "../stream/stream_rig.h"

#include "render/walk/walk.h"

#define ROOM                                                                                    \
    "camera { location -3*z look_at 0 } #default { pigment { rgb <0.8, 0.5, 0.3> } finish { "   \
    "diffuse 0.9 ambient 0 } }"                                                                 \
    "difference { box { -5, 5 } box { -4, 4 } box { <-2, 3, -2>, <2, 6, 2> } hollow }"          \
    "sphere { <2, -3, 0>, 1 finish { emission 0.05 } } cone { <-2, -4, 1>, 1, <-2, 0, 1>, 0.2 " \
    "pigment { rgb y } }"                                                                       \
    "sphere { 0, 3 Clear() interior { media { physical scattering { 1, rgb 0.1 } } } }"

enum { WALKS = 60000 };

/* The mean of what walks from the middle of the room find, and the variance of that. */
typedef struct estimate {
    ty_rgba mean, variance;
} estimate;

static estimate walk(rig *r, const ty_stream_scene *scene)
{
    ty_walk_scene shared = ty_walk_scene_prepare(&r->arena, scene);
    ty_walk_start *starts = TY_NEW_ARRAY(&r->arena, ty_walk_start, WALKS);
    ty_walk_score *scores = TY_NEW_ARRAY(&r->arena, ty_walk_score, WALKS);
    ty_rng rng = ty_rng_seed(1);
    for (uint32_t i = 0; i < WALKS; i++) {
        starts[i] = (ty_walk_start){{.direction = ty_vec(0, 0, 1)},
                                    scene->volumes->walk_media,
                                    .seed = (uint32_t)ty_mix(i)};
        for (int k = 0; k < 2; k++)
            starts[i].turn[k] = (float)ty_rng_between(&rng, 1e-6, 1 - 1e-6);
    }
    ty_walks_run(ty_walker_of((ty_walker *[]){NULL}, &shared, r->pool->workers), starts, WALKS,
                 scores);
    ty_rgba sum = {0}, squares = {0};
    for (size_t i = 0; i < WALKS; i++) {
        ty_rgba own = scores[i].parts[TY_SCORE_OTHER];
        sum += own;
        squares += own * own;
    }
    return (estimate){sum / WALKS, (squares - sum * sum / WALKS) / WALKS / WALKS};
}

static void packets_find_the_light_that_single_walks_do(void **state)
{
    (void)state;
    const char *scenes[] = {
        ROOM "light_source { <0.1, 1, 0.2>*1e3 rgb 3 parallel point_at 0 }",
        ROOM "light_source { <3, 3, 3> rgb 2 spotlight point_at -4*y radius 20 falloff 40 }"
             "light_source { <-3, 2.5, -3> rgb <1, 2, 3> fade_distance 1 fade_power 2 area_light "
             "x, z, 3, 3 }",
    };
    for (size_t i = 0; i < TY_COUNT(scenes); i++) {
        rig *r = rig_open(scenes[i], ty_simd_best(), TY_DEFAULT_TOLERANCE);
        ty_stream_scene scene = *rig_stream(r)->shared;
        assert_true(scene.has_plain_lights);
        estimate found = walk(r, &scene);
        scene.has_plain_lights = false;
        estimate expected = walk(r, &scene);
        for (int c = 0; c < 3; c++) {
            float error = sqrtf(found.variance[c] + expected.variance[c]);
            assert_true(found.mean[c] != expected.mean[c] && error < 0.03f * expected.mean[c]);
            assert_within(found.mean[c], expected.mean[c], 3 * error);
        }
        rig_close(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_find_the_light_that_single_walks_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
