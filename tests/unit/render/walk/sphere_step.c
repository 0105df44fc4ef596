/* Sphere steps against solutions of the diffusion equation. */
#include "../stream/stream_rig.h"

#include "render/walk/sphere_step.h"

#define CAMERA "camera { location -9*z look_at 0 }"
#define TANK(more)                                                                              \
    "box { -1, 1 Clear() interior { media { physical scattering { 5, rgb 200 eccentricity 0.5 " \
    "} " more " } } }"
#define ABSORPTION "absorption rgb <0.002, 0.01, 0.03>"

/* The tank's sigma_s (1 - g), and its absorption. */
static const double reduced_scattering = 100, absorption[] = {0.002, 0.01, 0.03};

enum { TRIALS = 20000 };

typedef struct tally {
    double sum, squares;
} tally;

static void add(tally *own, double value)
{
    own->sum += value;
    own->squares += value * value;
}

/* The mean may be off by four standard errors, which must be small enough to show a fault. */
static void assert_mean(tally own, double expected)
{
    double mean = own.sum / TRIALS, limit = 4 * sqrt((own.squares / TRIALS - mean * mean) / TRIALS);
    assert_true(limit < 0.05 * expected);
    assert_within(mean, expected, limit);
}

static const ty_stream_scene *prepare(rig *r)
{
    const ty_stream_scene *scene = rig_stream(r)->shared;
    ty_sphere_steps_prepare(&r->arena, scene->volumes);
    return scene;
}

static ty_sphere_step step_from(const ty_stream_scene *scene, ty_vec3 point, ty_rng *rng)
{
    const ty_volume *tank = scene->volumes->list.items;
    assert_non_null(tank->obstacles);
    return ty_sphere_step_from(scene, tank, point, 0, rng);
}

static void a_sphere_holds_no_wall_or_surface(void **state)
{
    (void)state;
    rig *r = rig_open(CAMERA TANK("") "sphere { x/2, 0.25 pigment { rgb 1 } }", ty_simd_best(),
                      TY_DEFAULT_TOLERANCE);
    const ty_stream_scene *scene = prepare(r);
    ty_rng rng = ty_rng_seed(1);
    int steps = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        ty_vec3 point = ty_rng_point(&rng, (ty_box){ty_vec(-1, -1, -1), ty_vec(1, 1, 1)});
        ty_sphere_step step = step_from(scene, point, &rng);
        if (step.radius == 0)
            continue;
        double radius = ty_length(ty_sub(step.end, point));
        assert_true(radius < 1 - ty_magnitude(point));
        assert_true(radius < fabs(ty_length(ty_sub(point, ty_vec(0.5, 0, 0))) - 0.25));
        assert_within(step.radius, radius * reduced_scattering, 1e-3);
        steps++;
    }
    assert_true(steps > TRIALS / 2);
    rig_close(r);
}

/* Radiance that goes as exp(k n.x) solves the equation if k^2 = 3 sigma_a sigma_tr. So its weighted
 * mean over the steps' ends is its value at their start. */
static void steps_keep_light_that_falls_with_depth(void **state)
{
    (void)state;
    rig *r = rig_open(CAMERA TANK(ABSORPTION), ty_simd_best(), TY_DEFAULT_TOLERANCE);
    const ty_stream_scene *scene = prepare(r);
    ty_rng rng = ty_rng_seed(2);
    ty_vec3 start = ty_vec(0.1, -0.2, 0), normal = ty_unit(ty_vec(1, 2, 3));
    for (int c = 0; c < 3; c++) {
        double k = sqrt(3 * absorption[c] * (absorption[c] + reduced_scattering));
        tally found = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            ty_sphere_step step = step_from(scene, start, &rng);
            add(&found, step.weight[c] * exp(k * ty_dot(ty_sub(step.end, start), normal)));
        }
        assert_mean(found, 1);
    }
    rig_close(r);
}

/* Deep in a medium that glows, the radiance is its emission over its absorption (Kirchhoff). */
static void steps_keep_a_glow_in_equilibrium(void **state)
{
    (void)state;
    rig *r =
        rig_open(CAMERA TANK(ABSORPTION " emission rgb 0.5"), ty_simd_best(), TY_DEFAULT_TOLERANCE);
    ty_rng rng = ty_rng_seed(3);
    ty_sphere_step step = step_from(prepare(r), ty_vec(0.1, -0.2, 0), &rng);
    for (int c = 0; c < 3; c++) {
        assert_true(step.weight[c] > 0 && step.weight[c] < 1);
        assert_within(step.light[c] / (1 - step.weight[c]) * absorption[c] / 0.5, 1,
                      TY_DEFAULT_TOLERANCE);
    }
    rig_close(r);
}

/* A point of intensity I, at a distance d from the centre of a sphere of radius R that absorbs only
 * at its wall, gives a mean radiance there of 3 sigma_tr I (1/d - 1/R) / (4 pi). */
static void a_lamp_in_the_sphere_gives_the_light_of_a_point_source(void **state)
{
    (void)state;
    rig *r = rig_open(CAMERA TANK("") "light_source { 0.3*y rgb 1e8 fade_distance 1e-6 "
                                      "fade_power 2 }",
                      ty_simd_best(), TY_DEFAULT_TOLERANCE);
    const ty_stream_scene *scene = prepare(r);
    ty_rng rng = ty_rng_seed(4);
    ty_vec3 centre = ty_vec(0, 0, 0);
    double radius = ty_length(step_from(scene, centre, &rng).end);
    double intensity = TY_PI * 1e8 * 2 * 1e-6 * 1e-6;
    tally found = {0};
    for (int trial = 0; trial < TRIALS; trial++)
        add(&found, step_from(scene, centre, &rng).light[1]);
    assert_mean(found, 3 * reduced_scattering * intensity * (1 / 0.3 - 1 / radius) / (4 * TY_PI));
    rig_close(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_holds_no_wall_or_surface),
        cmocka_unit_test(steps_keep_light_that_falls_with_depth),
        cmocka_unit_test(steps_keep_a_glow_in_equilibrium),
        cmocka_unit_test(a_lamp_in_the_sphere_gives_the_light_of_a_point_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
