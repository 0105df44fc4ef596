/* Streams of rays against single ones, in random worlds. */
#include "../unit.h"

#include "geometry/stream/cast_stream.h"
#include "samples.h"

/* More rays than one stream holds, and no whole number of vectors. */
enum { WORLDS = 120, MOST_SHAPES = 24, RAYS = 301, SHY = 1 };

static const double SCALES[] = {1, 1e-6, 1e11};

typedef struct trial {
    const ty_solid *world;
    double scale;
    ty_probe probe;
    ty_cast casts[RAYS];
} trial;

/* A third of the leaves are clear, and a tenth hide from some rays. */
static ty_label random_label(void *context, const ty_shape *shape, const ty_transform *outer,
                             ty_label inherited)
{
    (void)outer, (void)inherited;
    bool opaque = ty_rng_unit(context) > 1.0 / 3;
    return (ty_label){shape, ty_rng_unit(context) < 0.1 ? SHY : 0, opaque};
}

static const ty_solid *sample_world(sampler *s, size_t count, double scale)
{
    const ty_shape *shapes[MOST_SHAPES];
    for (size_t i = 0; i < count; i++) {
        const ty_shape *shape = i % 8 == 3 ? sample_building(s) : sample_shape(s, (int)i % 3);
        shape = move_shape(s->arena, shape, ty_transform_translate(sample_point(s, 3)));
        shapes[i] = move_shape(s->arena, shape, ty_transform_scale(ty_vec(scale, scale, scale)));
    }
    return ty_solid_compile(s->arena, shapes, count, &(ty_labeller){random_label, &s->rng});
}

/* Some of the rays run along an axis, end early, or leave a surface. */
static void sample_trial(trial *t, ty_arena *arena, int number)
{
    sampler s = {.arena = arena, .rng = ty_rng_seed((uint64_t)number)};
    t->scale = SCALES[number % 3];
    t->world = sample_world(&s, 1 + (size_t)number * 7 % MOST_SHAPES, t->scale);
    t->probe = (ty_probe){.arena = arena};
    for (int i = 0; i < RAYS; i++) {
        ty_vec3 origin = sample_point(&s, 5), direction = ty_sub(sample_point(&s, 3), origin);
        ty_cast cast = {{ty_scale(origin, t->scale), i % 7 ? ty_unit(direction) : ty_vec(0, -1, 0)},
                        {0, i % 3 ? INFINITY : 3 * t->scale},
                        i % 2 ? SHY : 0};
        ty_hit hit;
        if (i % 5 == 0 && ty_solid_nearest(t->world, &t->probe, &cast, &hit)) {
            ty_contact contact = ty_hit_contact(&hit, &cast.ray);
            cast.ray = ty_contact_leave(&contact, ty_rng_direction(&s.rng));
        }
        t->casts[i] = cast;
    }
}

static void for_each_trial(ty_arena *arena, void (*check)(trial *, const ty_cast_kernels *))
{
    for (int number = 0; number < WORLDS; number++) {
        trial t;
        sample_trial(&t, arena, number);
        for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++)
            if (ty_simd_available(simd))
                check(&t, TY_PICK_KERNELS(ty_cast_kernels, simd));
    }
}

static void check_nearest(trial *t, const ty_cast_kernels *kernels)
{
    ty_hit found[RAYS], expected;
    kernels->nearest(t->world, &t->probe, t->casts, RAYS, found);
    for (int i = 0; i < RAYS; i++) {
        if (!ty_solid_nearest(t->world, &t->probe, &t->casts[i], &expected)) {
            assert_null(found[i].leaf);
            continue;
        }
        assert_ptr_equal(found[i].leaf, expected.leaf);
        assert_int_equal(found[i].element, expected.element);
        assert_true(fabs(found[i].distance - expected.distance) <
                    1e-9 * (t->scale + expected.distance));
    }
}

/* The number of clear surfaces in the way, or -1 if there is an opaque one. */
static int crossings_of(trial *t, const ty_solid *solid, const ty_cast *cast)
{
    const ty_hits *hits = solid ? ty_solid_crossings(solid, &t->probe, cast) : &(ty_hits){0};
    return hits ? (int)hits->count : -1;
}

static void check_obstacles(trial *t, const ty_cast_kernels *kernels)
{
    ty_occlusion found[RAYS];
    kernels->obstacles(t->world, &t->probe, t->casts, RAYS, found);
    for (int i = 0; i < RAYS; i++)
        assert_int_equal(found[i].are_opaque ? -1 : crossings_of(t, found[i].solid, &t->casts[i]),
                         crossings_of(t, t->world, &t->casts[i]));
}

static void check_alone(trial *t, const ty_cast_kernels *kernels)
{
    ty_hit all[RAYS], own;
    kernels->nearest(t->world, &t->probe, t->casts, RAYS, all);
    for (int i = 0; i < RAYS; i++) {
        kernels->nearest(t->world, &t->probe, &t->casts[i], 1, &own);
        assert_ptr_equal(own.leaf, all[i].leaf);
        assert_memory_equal(&own.distance, &all[i].distance, sizeof own.distance);
    }
}

static void a_stream_meets_the_surfaces_that_single_rays_do(void **state)
{
    for_each_trial(*state, check_nearest);
}

static void a_stream_finds_the_obstacles_that_single_rays_do(void **state)
{
    for_each_trial(*state, check_obstacles);
}

static void a_hit_does_not_depend_on_the_other_rays(void **state)
{
    for_each_trial(*state, check_alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_stream_meets_the_surfaces_that_single_rays_do),
        ARENA_TEST(a_stream_finds_the_obstacles_that_single_rays_do),
        ARENA_TEST(a_hit_does_not_depend_on_the_other_rays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
