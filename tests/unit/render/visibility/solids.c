/* The lit intervals behind random solids, compared with plain shadow rays. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "../../geometry/samples.h"
#include "geometry/tolerance.h"
#include "render/scene/render_scene.h"
#include "render/visibility/visibility.h"

enum { BUILDING = -1 /* As a depth. */, PARTS = 5, RAYS = 12, PLACES = 60 };

typedef struct sampling {
    bool simple;
    int depth;
    double scale;
    double ray_length, light_distance; /* As multiples of the scale. */
    bool along_light, to_surface;
} sampling;

typedef struct counts {
    int wrong, lit, dark;
} counts;

static bool is_lit(const ty_lit_intervals *intervals, double distance)
{
    for (size_t i = 0; i < intervals->count; i++)
        if (distance >= intervals->items[i].along.low && distance <= intervals->items[i].along.high)
            return true;
    return false;
}

static ty_light sample_light(sampler *s, const sampling *set, bool parallel)
{
    ty_vec3 way = ty_rng_unit(&s->rng) < 0.2 ? ty_vec(0, 1, 0) : ty_rng_direction(&s->rng);
    return (ty_light){.source = {.position = ty_scale(way, set->light_distance * set->scale),
                                 .axis = ty_negate(way)},
                      .directional = parallel};
}

static ty_visibility_query sample_query(sampler *s, const sampling *set,
                                        const ty_render_scene *scene, ty_probe *probe)
{
    ty_vec3 middle = sample_point(s, 2 * set->scale);
    ty_vec3 way = set->along_light ? ty_light_sample_at(scene->lights, middle).direction
                                   : ty_rng_direction(&s->rng);
    double length = set->ray_length * set->scale;
    ty_cast cast = {{ty_step(middle, way, -length / 2), way}, {0, length}, 0};
    ty_hit hit;
    if (set->to_surface && ty_solid_nearest(scene->world, probe, &cast, &hit))
        cast.along.high = hit.distance;
    return (ty_visibility_query){cast.ray, cast.along, 0, 1e-3 * set->scale, 0};
}

static void compare(sampler *s, const sampling *set, const ty_render_scene *scene, counts *count)
{
    ty_worker worker = {.persistent.errors = s->arena->errors};
    ty_pool *pool = ty_pool_create(s->arena, 1);
    ty_visibility_thread *thread =
        ty_visibility_thread_create(ty_visibility_prepare(s->arena, pool, scene), &worker);
    ty_pool_free(pool);
    ty_probe probe = {.arena = s->arena};
    for (int i = 0; i < RAYS; i++) {
        ty_visibility_query query = sample_query(s, set, scene, &probe);
        const ty_lit_intervals *intervals = ty_visibility_along(thread, &query);
        for (size_t j = 1; j < intervals->count; j++)
            assert_true(intervals->items[j - 1].along.high <= intervals->items[j].along.low);
        double middle = set->scale * set->ray_length / 2;
        ty_range near = {middle - 3 * set->scale, middle + 3 * set->scale};
        near = set->to_surface ? query.along : near;
        for (int j = 0; j < PLACES; j++) {
            double distance = ty_rng_between(&s->rng, near.low, near.high);
            ty_vec3 point = ty_ray_at(&query.ray, distance);
            ty_light_sample to_light = ty_light_sample_at(scene->lights, point);
            ty_cast cast = {
                {point, to_light.direction}, {0, (1 - TY_LIGHT_CLEARANCE) * to_light.distance}, 0};
            bool lit = ty_solid_crossings(scene->world, &probe, &cast) != NULL;
            count->wrong += lit != is_lit(intervals, distance);
            ++*(lit ? &count->lit : &count->dark);
        }
    }
    ty_arena_free(&worker.persistent);
}

static const ty_shape *sample_part(sampler *s, int depth)
{
    return depth == BUILDING ? sample_building(s) : sample_shape(s, depth);
}

/* Returns the fraction of all points at which the intervals are wrong. */
static double error_rate(sampling set)
{
    ty_arena arena = {.errors = &(ty_error_context){0}};
    sampler s = {&arena, ty_rng_seed(1), set.simple};
    counts count = {0};
    for (int trial = 0; trial < 400; trial++) {
        const ty_shape *shapes[PARTS];
        size_t parts = trial % 4 < 2 ? 1 : PARTS;
        for (size_t i = 0; i < parts; i++)
            shapes[i] = move_shape(&arena, sample_part(&s, i == 0 ? set.depth : 0),
                                   ty_transform_scale(ty_vec(set.scale, set.scale, set.scale)));
        ty_light light = sample_light(&s, &set, trial % 2);
        ty_render_scene scene = {
            .lights = &light, .light_count = 1, .world = compile_opaque(&arena, shapes, parts)};
        compare(&s, &set, &scene, &count);
        ty_arena_free(&arena);
    }
    assert_true(count.lit > count.dark / 20 && count.dark > count.lit / 20);
    return (double)count.wrong / (count.lit + count.dark);
}

static void simple_solids_are_exact(void **state)
{
    (void)state;
    for (int depth = BUILDING; depth < 3; depth++) {
        assert_true(error_rate((sampling){true, depth, 1, 6, 5, false, false}) == 0);
        assert_true(error_rate((sampling){true, depth, 1, 6, 0.7, false, true}) == 0);
    }
}

static void scale_and_distance_do_not_matter(void **state)
{
    (void)state;
    assert_true(error_rate((sampling){true, BUILDING, 1e-6, 6, 5, false, true}) == 0);
    assert_true(error_rate((sampling){true, BUILDING, 1e11, 1e6, 1e6, false, false}) < 1e-4);
    assert_true(error_rate((sampling){true, 1, 1e-6, 6, 5, false, true}) == 0);
    assert_true(error_rate((sampling){true, 1, 1e11, 6, 5, false, true}) == 0);
    assert_true(error_rate((sampling){true, 1, 1, 6, 1e11, false, false}) < 1e-4);
    assert_true(error_rate((sampling){true, 1, 1, 1e6, 5, false, false}) < 1e-4);
}

static void a_ray_may_lie_along_the_light(void **state)
{
    (void)state;
    assert_true(error_rate((sampling){true, 1, 1, 6, 5, true, false}) == 0);
    assert_true(error_rate((sampling){false, 0, 1, 6, 5, true, false}) < 2e-4);
}

/* An edge may be off by the precision, which is 1/6000 of the ray. */
static void other_solids_are_within_the_precision(void **state)
{
    (void)state;
    for (int depth = 0; depth < 3; depth++)
        assert_true(error_rate((sampling){false, depth, 1, 6, 5, false, false}) < 2e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_solids_are_exact),
        cmocka_unit_test(scale_and_distance_do_not_matter),
        cmocka_unit_test(a_ray_may_lie_along_the_light),
        cmocka_unit_test(other_solids_are_within_the_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
