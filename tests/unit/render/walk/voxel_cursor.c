/* The voxel cursor against plain flights and shadow rays through the same voxels. */
#include "walk_rig.h"

#include "render/walk/voxel_cursor.h"

#define CAMERA "camera { location -30*z look_at 0 }"
#define SUN(direction) "light_source { " direction "*1e3 rgb 1 parallel point_at 0 }"

/* Its voxels are not cubes, and some are empty. */
#define CLOUD(more)                                                                                \
    "box { <-2, -1, -1.5>, <2, 1, 1.5> Clear() interior { media { physical scattering { 5, rgb 4 " \
    "eccentricity 0.8 } density { bozo color_map { [0.3 rgb 0] [0.8 rgb 1] } } " more " } } }"
#define SOFT_EDGE "density { boxed scale <2, 1, 1.5> color_map { [0 rgb 0] [0.5 rgb 1] } }"
#define BALL "sphere { <1, 0, 0>, 0.4 pigment { rgb 1 } }"
#define SMOKE \
    "box { <-2, -1, -1>, <-1, 0, 0> Clear() interior { media { physical absorption rgb 3 } } }"
#define PANE "box { <-9, 3, -9>, <9, 3.1, 9> pigment { rgbf <0.9, 0.5, 0.2, 1> } }"

enum { TRIALS = 4000, FLIGHTS = 6 };

/* Places in voxels are floats, and their rounding adds up over a walk. */
static const double rounding = 1e-3;

static const ty_volume *cloud_of(const ty_walker *walker)
{
    const ty_volumes *volumes = walker->shared->volumes;
    const ty_volume *own = volumes->list.items;
    while (own < TY_END(volumes->list) && own->kind != TY_VOLUME_VOXELS)
        own++;
    assert_true(own < TY_END(volumes->list) && own->allows_cursor);
    return own;
}

/* Returns the random point at which it has started. */
static ty_vec3 start_anywhere(ty_voxel_cursor *cursor, const ty_volume *cloud, ty_rng *rng)
{
    ty_vec3 point = {0};
    cursor->volume = NULL;
    for (int trial = 0; trial < 1000 && !cursor->volume; trial++) {
        point = ty_rng_point(rng, cloud->grid->extent);
        ty_voxel_cursor_start(cursor, cloud, point);
    }
    assert_non_null(cursor->volume);
    return point;
}

/* Moves the ray's origin with the cursor. The plain flight would also count any other medium. */
static void compare_flights(ty_walker *walker, ty_voxel_cursor *cursor, ty_ray *ray, float depth)
{
    ty_flight *flight = &walker->flight;
    float rate = ty_walk_medium_rate(cursor->volume->medium, flight->width), left = depth;
    float length = ty_voxel_cursor_fly(cursor, ray->direction, rate, &left);
    flight->ray = *ray;
    ty_flight_begin(flight, INFINITY, 0);
    assert_within(depth - left, ty_flight_depth(flight, length, 2 * depth + 1), rounding);
    assert_true(ty_opaque_distance(walker->shared->scene->world, &walker->tracer->probe, ray,
                                   INFINITY) >= length);
    if (cursor->volume) {
        ty_flight_look_around(flight);
        assert_true(left == 0);
        assert_within(rate * cursor->density, flight->rate, rounding);
    }
    ray->origin = ty_ray_at(ray, length);
}

static void it_flies_as_a_plain_flight_does_and_meets_nothing_else(void **state)
{
    (void)state;
    rig *r = rig_open(CAMERA SUN("y") CLOUD("") BALL SMOKE, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    ty_walker *walker = rig_walker(r);
    ty_rng rng = ty_rng_seed(1);
    int collided = 0, gave_up = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        ty_voxel_cursor cursor;
        ty_ray ray = {.origin = start_anywhere(&cursor, cloud_of(walker), &rng)};
        walker->flight.width = trial % 2 ? walker->shared->widest : 0;
        for (int i = 0; i < FLIGHTS && cursor.volume; i++) {
            ray.direction = ty_rng_direction(&rng);
            compare_flights(walker, &cursor, &ray, (float)ty_rng_gap(&rng));
            *(cursor.volume ? &collided : &gave_up) += 1;
        }
    }
    assert_true(collided > TRIALS / 4 && gave_up > TRIALS / 4);
    rig_close(r);
}

/* Of the cursor's transmittance to the sun, over points and channels. */
typedef struct shadow_errors {
    double worst, mean;
} shadow_errors;

static shadow_errors compare_shadows(const char *scene)
{
    rig *r = rig_open(scene, ty_simd_best(), TY_DEFAULT_TOLERANCE);
    ty_walker *walker = rig_walker(r);
    const ty_volume *cloud = cloud_of(walker);
    ty_rng rng = ty_rng_seed(2);
    shadow_errors errors = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        ty_voxel_cursor cursor;
        ty_vec3 point = start_anywhere(&cursor, cloud, &rng);
        ty_chosen_light sun = {walker->shared->lights,
                               .to_light = ty_light_sample_at(r->scene->lights, point)};
        float width = trial % 2 ? walker->shared->widest : 0;
        ty_cursor_shadow cached;
        assert_true(ty_voxel_cursor_shadow(&cursor, walker, &sun, width, &cached));
        ty_light_shadow plain = ty_light_shadow_find(walker, point, &sun, width);
        ty_rgba depth = ty_walk_medium_sigma_t(cloud->medium, width) * cached.column;
        ty_rgba error = cached.rest * ty_beer_transmittance(depth) - ty_light_shadow_passed(&plain);
        errors.worst = ty_max(errors.worst, ty_rgba_peak(ty_rgba_abs(error)));
        errors.mean += ty_rgba_grey(error) / TRIALS;
    }
    rig_close(r);
    return errors;
}

/* The ray then stays in one column of voxels, so the only error is that the cache keeps 8 bits of
 * each of two factors. */
static void its_shadows_are_exact_along_an_axis(void **state)
{
    (void)state;
    assert_within(compare_shadows(CAMERA SUN("y") CLOUD("") PANE).worst, 0, 2 * 0x1p-8);
}

/* A pixel is the mean of many walks, so only the mean error shows. */
static void its_slanting_shadows_are_right_in_the_mean(void **state)
{
    (void)state;
    assert_within(compare_shadows(CAMERA SUN("<0.5, 0.7, -0.4>") CLOUD(SOFT_EDGE) PANE).mean, 0,
                  TY_DEFAULT_TOLERANCE);
}

static void its_shadows_are_right_where_the_box_cuts_the_cloud(void **state)
{
    (void)state;
    assert_within(compare_shadows(CAMERA SUN("<0.5, 0.7, -0.4>") CLOUD("") PANE).mean, 0,
                  TY_DEFAULT_TOLERANCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_flies_as_a_plain_flight_does_and_meets_nothing_else),
        cmocka_unit_test(its_shadows_are_exact_along_an_axis),
        cmocka_unit_test(its_slanting_shadows_are_right_in_the_mean),
        cmocka_unit_test(its_shadows_are_right_where_the_box_cuts_the_cloud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
