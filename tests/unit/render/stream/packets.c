/* Streams of packets, against single rays and plain quadrature. */
#include "stream_rig.h"

#include "render/stream/outlook.h"
#include "render/stream/shadows.h"
#include "render/stream/volume_tracking.h"
#include "render/stream/voxel_tracking.h"

#define CAMERA "camera { location -300*z look_at 0 angle 2 }"
#define MEDIUM(density) \
    "Clear() interior { media { physical scattering { 5, rgb 2 eccentricity 0.8 } " density " } }"

/* Its voxels are not cubes, and some are empty. */
#define CLOUD                                    \
    "box { <-2, -1, -1.5>, <2, 1, 1.5> " MEDIUM( \
        "density { bozo color_map { [0.4 rgb 0] [0.8 rgb 1] } }") " }"

enum { RAYS = TY_STREAM_RAYS, STEPS = 4000 };

static const ty_box about_origin = {{{-3, -3, -3}}, {{3, 3, 3}}};

/* A stream of rays from random points in a box, and their tracks. */
typedef struct trial {
    rig *r;
    ty_stream *stream;
    ty_ray_packet rays[TY_STREAM_PACKETS];
    ty_packet_track tracks[TY_STREAM_PACKETS];
} trial;

#define LANE(array, member, number) ((array)[(number) / TY_LANES].member[(number) % TY_LANES])

static trial *open_trial(const char *scene, ty_box origins, float length)
{
    rig *r = rig_open(scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    trial *t = TY_NEW(&r->arena, trial);
    t->r = r;
    t->stream = rig_stream(r);
    ty_rng rng = ty_rng_seed(1);
    for (unsigned i = 0; i < RAYS; i++) {
        ty_ray ray = {.origin = ty_rng_point(&rng, origins)};
        ray.direction = i % 16 == 0 ? ty_vec(0, 1, 0) : ty_rng_direction(&rng);
        ty_packet_set_ray(&t->rays[i / TY_LANES], i % TY_LANES, &ray);
        LANE(t->rays, length, i) = length;
    }
    return t;
}

static ty_ray ray_of(const trial *t, unsigned number)
{
    return ty_packet_ray(&t->rays[number / TY_LANES], number % TY_LANES);
}

static const ty_volume *volume_of(const trial *t)
{
    assert_int_equal(t->stream->shared->volumes->list.count, 1);
    return t->stream->shared->volumes->list.items;
}

/* Returns the sum of the columns. */
static double track(trial *t, float limit)
{
    for (size_t i = 0; i < TY_STREAM_PACKETS; i++)
        t->tracks[i] = (ty_packet_track){t->rays[i].length, .limit = ty_float8_all(limit)};
    ty_packet_list packets = ty_packets_in_use(t->rays, TY_STREAM_PACKETS);
    ty_volume_track(t->stream, volume_of(t), &(ty_tracking){t->rays, t->tracks, &packets});
    double sum = 0;
    for (size_t i = 0; i < TY_STREAM_PACKETS; i++)
        sum += ty_float8_sum(t->tracks[i].column);
    return sum;
}

static double finest_voxel_at(const ty_voxel_grid *grid, ty_vec3 point)
{
    const ty_voxel_level *level = grid->levels.items;
    ty_vec3 place =
        ty_mul(ty_sub(ty_voxel_frame_point(&grid->frame, point), level->box.low), level->per_cell);
    for (int i = 0; i < 3; i++)
        if (!(place.at[i] >= 0 && place.at[i] < level->size[i]))
            return 0;
    return fmaxf(ty_voxel_at(grid, level, (int)place.x, (int)place.y, (int)place.z), 0);
}

static double plain_column(const ty_voxel_grid *grid, ty_ray ray, double length)
{
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += finest_voxel_at(grid, ty_ray_at(&ray, (i + 0.5) / STEPS * length));
    return sum * length / STEPS;
}

/* The midpoint rule errs by up to a step for each unit that the density rises and falls. */
static void voxels_are_crossed_exactly(void **state)
{
    (void)state;
    const float length = 6, limit = 0.3f;
    trial *t = open_trial(CAMERA CLOUD, about_origin, length);
    const ty_voxel_grid *grid = volume_of(t)->grid;
    assert_true(grid->levels.items->width == grid->whole_width);
    track(t, limit);
    int stopped = 0, passed = 0;
    for (unsigned i = 0; i < RAYS; i++) {
        bool stops = LANE(t->tracks, cell, i) >= 0;
        double column = LANE(t->tracks, column, i);
        assert_true(stops ? column == limit : column <= limit);
        assert_within(
            column, plain_column(grid, ray_of(t, i), stops ? LANE(t->tracks, distance, i) : length),
            2 * length / STEPS);
        stopped += stops, passed += !stops && column > 0;
    }
    assert_true(stopped > RAYS / 50 && passed > RAYS / 50);
    rig_close(t->r);
}

static void coarse_voxels_hold_as_much_as_fine_ones(void **state)
{
    (void)state;
    trial *t = open_trial(CAMERA CLOUD, about_origin, 6);
    double fine = track(t, INFINITY);
    for (size_t i = 0; i < TY_STREAM_PACKETS; i++)
        t->rays[i].width = ty_float8_all(0.5f);
    double coarse = track(t, INFINITY);
    assert_true(coarse != fine);
    assert_within(coarse / fine, 1, 0.03);
    rig_close(t->r);
}

static double length_inside(trial *t, unsigned number)
{
    ty_ray ray = ray_of(t, number);
    const ty_spans *spans = ty_container_spans(volume_of(t)->container, &t->r->tracer->probe, &ray,
                                               (ty_range){0, LANE(t->rays, length, number)});
    double sum = 0;
    for (size_t i = 0; i < spans->count; i++)
        sum += ty_range_width(spans->items[i]);
    return sum;
}

static void uniform_volumes_are_crossed_exactly(void **state)
{
    (void)state;
    const char *scenes[] = {
        CAMERA "box { -1, <2, 1, 1> " MEDIUM("") " }",
        CAMERA "box { -1, <2, 1, 1> rotate 30 " MEDIUM("") " }",
        CAMERA "cone { -2*y, 2, 2*y, 0.5 scale <1, 1, 0.6> " MEDIUM("") " }",
        CAMERA "difference { sphere { 0, 2.5 } sphere { 0.3*x, 1 } " MEDIUM("") " }",
        CAMERA "torus { 2, 0.7 " MEDIUM("") " }",
    };
    for (size_t k = 0; k < TY_COUNT(scenes); k++) {
        trial *t = open_trial(scenes[k], about_origin, 4);
        assert_true(track(t, INFINITY) > RAYS / 20.0);
        for (unsigned i = 0; i < RAYS; i++)
            assert_within(LANE(t->tracks, column, i), length_inside(t, i), 1e-4);
        rig_close(t->r);
    }
}

/* Many of the rays dip under the layer and come up in it again. Its density is nearly 1. */
static void a_curved_layer_is_crossed_twice(void **state)
{
    (void)state;
    trial *t = open_trial(
        "camera { location <0, 0.1, 0> look_at <0, 0.3, 1> } sphere { -600*y, 600 pigment { rgb 1 "
        "} }"
        "sphere { -600*y, 660 Clear() interior { media { physical scattering { 1, rgb 0.001 } } } }"
        "difference { sphere { -600*y, 606 } sphere { -600*y, 604 } " MEDIUM(
            "density { bozo scale 9 color_map { [0 rgb 0.99] [1 rgb 1] } }") " }",
        (ty_box){ty_vec(-5, 4, -5), ty_vec(5, 7, 5)}, 150);
    const ty_volume *layer = &t->stream->shared->volumes->list.items[1];
    assert_true(layer->grid && layer->grid->frame.curved);
    ty_rng rng = ty_rng_seed(2);
    for (unsigned i = 0; i < RAYS; i++) {
        ty_vec3 level = ty_rng_direction(&rng);
        level.y = 0;
        ty_vec8_set_vector(
            &t->rays[i / TY_LANES].direction, i % TY_LANES,
            ty_unit(ty_step(ty_unit(level), ty_vec(0, 1, 0), ty_rng_between(&rng, -0.11, 0.05))));
    }
    ty_volumes alone = {.list = {(ty_volume *)layer, 1}};
    ty_stream_scene scene = *t->stream->shared;
    scene.volumes = &alone;
    t->stream->shared = &scene;
    double found = track(t, INFINITY), expected = 0;
    for (unsigned i = 0; i < RAYS; i++)
        expected += 0.995 * length_inside(t, i);
    assert_within(found / expected, 1, 0.03);
    rig_close(t->r);
}

static void packets_meet_the_surfaces_that_single_rays_do(void **state)
{
    (void)state;
    trial *t = open_trial(
        CAMERA CLOUD
        "#default { pigment { rgb 1 } } plane { y, -2.5 } sphere { 2*x, 0.8 scale <1, 2, 1> }"
        "cylinder { -2*z - y, -2*z + y, 0.5 } torus { 1, 0.2 translate 2*z }"
        "difference { box { -5, 5 } box { -4, 4 } box { <-2, 3, -2>, <2, 6, 2> } hollow }",
        about_origin, INFINITY);
    assert_true(t->stream->shared->occluders.simple.count >= 3);
    ty_outlook outlooks[TY_STREAM_PACKETS] = {0};
    ty_outlooks_find(t->stream, t->rays, TY_STREAM_PACKETS, outlooks);
    int open = 0;
    for (unsigned i = 0; i < RAYS; i++) {
        ty_ray ray = ray_of(t, i);
        double expected = ty_opaque_distance(t->r->scene->world, &t->r->tracer->probe, &ray,
                                             (ty_range){0, INFINITY});
        float found = LANE(outlooks, distance, i);
        assert_within(fminf(found, 99), fmin(expected, 99), 1e-4);
        open += isinf(found);
    }
    assert_true(open > 0 && open < RAYS / 2);
    rig_close(t->r);
}

static void shadows_are_those_of_single_rays(void **state)
{
    (void)state;
    trial *t = open_trial(
        CAMERA "light_source { <0.5, 0.7, -0.4>*1e3 rgb 1 parallel point_at 0 } sphere { 3.5*y, 1 "
               "pigment { rgb 1 } }"
               "box { <0, 5, -9>, <9, 5.1, 9> pigment { rgbf <0.9, 0.5, 0.2, 1> } } sphere { 0, 2 "
               "Clear() interior { media { physical absorption rgb <0.2, 0.5, 1> } } }",
        about_origin, 1);
    static ty_shadow_packet shadows[TY_STREAM_PACKETS];
    for (unsigned i = 0; i < RAYS; i++) {
        ty_light_sample to_light = ty_light_sample_at(t->r->scene->lights, ray_of(t, i).origin);
        ty_vec8_set_vector(&t->rays[i / TY_LANES].direction, i % TY_LANES, to_light.direction);
        LANE(t->rays, length, i) = (float)to_light.distance;
        LANE(shadows, limit, i) = TY_SHADOW_LIMIT;
    }
    ty_shadows_find(t->stream, t->rays, shadows, TY_STREAM_PACKETS);
    for (unsigned i = 0; i < RAYS; i++) {
        ty_ray ray = ray_of(t, i);
        ty_rgb expected = ty_rgb_mul(
            ty_tracer_shadow(t->r->tracer, t->r->scene->lights, ray.origin,
                             &(ty_light_sample){ray.direction, LANE(t->rays, length, i)}),
            direct_transmittance(t->r, 0, ray.origin, 1));
        for (int c = 0; c < 3; c++)
            assert_within(LANE(shadows, visible.at[c], i) * expf(-LANE(shadows, depth.at[c], i)),
                          expected.at[c], 1e-4);
    }
    rig_close(t->r);
}

/* Its voxels have no red in places, and no blue in others. */
static void each_channel_has_its_own_column(void **state)
{
    (void)state;
    trial *t =
        open_trial(CAMERA "box { -2, 2 " MEDIUM("density { bozo color_map { [0.4 rgb 0] [0.5 rgb "
                                                "z] [0.6 rgb z] [0.7 rgb x + y] } }") " }",
                   about_origin, 2);
    static ty_vec8 columns[TY_STREAM_PACKETS];
    ty_packet_list packets = ty_packets_in_use(t->rays, TY_STREAM_PACKETS);
    ty_tracking tracking = {t->rays, t->tracks, &packets};
    track(t, INFINITY);
    ty_volume_columns(t->stream, volume_of(t), &tracking, columns);
    int only_blue = 0;
    for (int c = 0; c < 3; c++) {
        ty_voxels_track(t->stream, volume_of(t), ty_voxel_channel(volume_of(t)->grid, c),
                        &tracking);
        for (unsigned i = 0; i < RAYS; i++) {
            assert_within(LANE(columns, at[c], i), LANE(t->tracks, column, i), 0);
            only_blue +=
                c == 2 && LANE(t->tracks, column, i) > 0.1f && LANE(columns, at[0], i) < 1e-9f;
        }
    }
    assert_true(only_blue > 0);
    rig_close(t->r);
}

static double column_of_air(const ty_air_layers *layers, ty_ray ray, double length)
{
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        double radius =
            ty_length(ty_sub(ty_ray_at(&ray, (i + 0.5) / STEPS * length), layers->centre));
        sum +=
            radius < layers->radii.high ? layers->items[ty_air_layer_at(layers, radius)].rate : 0;
    }
    return sum * length / STEPS;
}

/* The rays start in the ground, in the air and above it. */
static void layers_of_air_are_crossed_exactly(void **state)
{
    (void)state;
    const float length = 400, limit = 1;
    trial *t = open_trial(
        "camera { location <0, 0.1, 0> look_at <0, 0.3, 1> } sphere { -600*y, 600 pigment { rgb 1 "
        "} }"
        "sphere { -600*y, 660 Clear() interior { media { physical scattering { 1, rgb 0.05 } "
        "density { function { exp(min(600 - sqrt(x*x + pow(y + 600, 2) + z*z), 0)/8) } } } } }",
        (ty_box){ty_vec(-99, -10, -99), ty_vec(99, 90, 99)}, length);
    const ty_air *air = volume_of(t)->air;
    track(t, limit);
    int stopped = 0, passed = 0;
    for (unsigned i = 0; i < RAYS; i += 3) {
        int cell = LANE(t->tracks, cell, i);
        double distance = cell >= 0 ? LANE(t->tracks, distance, i) : length,
               column = LANE(t->tracks, column, i);
        ty_ray ray = ray_of(t, i);
        assert_within(column, column_of_air(&air->layers, ray, distance),
                      2 * air->most_rate * distance / STEPS);
        if (cell >= 0)
            assert_int_equal(
                cell, ty_air_layer_at(&air->layers, ty_length(ty_sub(ty_ray_at(&ray, distance),
                                                                     air->layers.centre))));
        stopped += cell >= 0, passed += cell < 0 && column > 0;
    }
    assert_true(stopped > RAYS / 50 && passed > RAYS / 50);
    rig_close(t->r);
}

static void no_ray_is_cast_at_an_object_that_it_does_not_see(void **state)
{
    (void)state;
    trial *t = open_trial(CAMERA CLOUD "torus { 2, 1 pigment { rgb 1 } no_shadow }", about_origin,
                          INFINITY);
    ty_outlook outlooks[TY_STREAM_PACKETS] = {0};
    for (size_t i = 0; i < TY_STREAM_PACKETS; i++)
        t->rays[i].hidden = ty_int32x8_all(i == 0 ? 0 : TY_OBJECT_NO_SHADOW);
    ty_outlooks_find(t->stream, t->rays, TY_STREAM_PACKETS, outlooks);
    assert_in_range(t->stream->casts, 1, TY_LANES);
    rig_close(t->r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(voxels_are_crossed_exactly),
        cmocka_unit_test(coarse_voxels_hold_as_much_as_fine_ones),
        cmocka_unit_test(uniform_volumes_are_crossed_exactly),
        cmocka_unit_test(a_curved_layer_is_crossed_twice),
        cmocka_unit_test(packets_meet_the_surfaces_that_single_rays_do),
        cmocka_unit_test(shadows_are_those_of_single_rays),
        cmocka_unit_test(each_channel_has_its_own_column),
        cmocka_unit_test(layers_of_air_are_crossed_exactly),
        cmocka_unit_test(no_ray_is_cast_at_an_object_that_it_does_not_see),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
