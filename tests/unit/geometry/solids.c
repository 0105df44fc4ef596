/* Rays against points on random CSG, and the cases that absolute tolerances get wrong. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "geometry/primitive.h"
#include "samples.h"

static const ty_range WHOLE_LINE = {-INFINITY, INFINITY}, AHEAD = {0, INFINITY};
static const double SCALES[] = {1, 1e-6, 1e11};

typedef struct bench {
    ty_error_context errors;
    ty_arena arena;
    sampler sampler;
    ty_probe probe;
} bench;

static int set_up(void **state)
{
    bench *b = *state = test_calloc(1, sizeof(bench));
    b->arena.errors = &b->errors;
    b->sampler = (sampler){.arena = &b->arena, .rng = ty_rng_seed(1)};
    b->probe.arena = &b->arena;
    return 0;
}

static int tear_down(void **state)
{
    ty_arena_free(&((bench *)*state)->arena);
    test_free(*state);
    return 0;
}

static const ty_solid *solid_of(bench *b, const ty_shape *shape)
{
    return ty_solid_compile_one(&b->arena, shape, NULL);
}

static const ty_shape *scaled_sample(bench *b, int depth, double scale)
{
    return move_shape(&b->arena, sample_shape(&b->sampler, depth),
                      ty_transform_scale(ty_vec(scale, scale, scale)));
}

static ty_ray sample_ray(bench *b, double scale)
{
    ty_vec3 origin = sample_point(&b->sampler, 3), target = sample_point(&b->sampler, 1);
    return (ty_ray){ty_scale(origin, scale), ty_unit(ty_sub(target, origin))};
}

/* What a tree means, with no bounds, hierarchy or merged transforms. */
static bool plainly_inside(const ty_shape *shape, ty_vec3 point, bool removed)
{
    if (shape->clipped_by && !plainly_inside(shape->clipped_by, point, false))
        return false;
    if (shape->transform)
        point = ty_matrix_point(&shape->transform->inverse, point);
    bool inverse = shape->inverse != removed;
    if (shape->kind == TY_SHAPE_PRIMITIVE) {
        const ty_primitive *p = &shape->primitive;
        return (p->type->inside && p->type->inside(p->data, point)) != inverse;
    }
    size_t count = 0;
    for (size_t i = 0; i < shape->child_count; i++)
        count +=
            plainly_inside(shape->children[i], point, shape->kind == TY_SHAPE_DIFFERENCE && i > 0);
    bool joins = shape->kind == TY_SHAPE_UNION || shape->kind == TY_SHAPE_MERGE;
    return (joins ? count > 0 : count == shape->child_count) != inverse;
}

static bool spans_hold(const ty_spans *spans, double distance)
{
    for (size_t i = 0; i < spans->count; i++)
        if (distance > spans->items[i].low && distance < spans->items[i].high)
            return true;
    return false;
}

static void spans_and_points_agree(void **state)
{
    bench *b = *state;
    for (int trial = 0; trial < 3000; trial++) {
        double scale = SCALES[trial % 3];
        const ty_shape *shape = scaled_sample(b, trial % 4, scale);
        const ty_solid *solid = solid_of(b, shape);
        for (int i = 0; i < 10; i++) {
            ty_ray ray = sample_ray(b, scale);
            if (i == 0)
                ray.direction = ty_vec(0, -1, 0);
            ty_range along = i % 2 ? (ty_range){scale, 4 * scale} : WHOLE_LINE;
            const ty_spans *spans = ty_solid_spans(solid, &b->probe, &ray, along);
            for (int j = 0; j < 10; j++) {
                double distance = scale * ty_rng_between(&b->sampler.rng, 1, 4);
                bool inside = plainly_inside(shape, ty_ray_at(&ray, distance), false);
                assert_int_equal(ty_solid_inside(solid, ty_ray_at(&ray, distance)), inside);
                assert_int_equal(spans_hold(spans, distance), inside);
            }
        }
    }
}

/* Steps through a solid as a ray through glass does; each surface must come once. */
static void check_steps(bench *b, const ty_solid *solid, ty_cast cast, double scale)
{
    const ty_hits *crossings = ty_solid_crossings(solid, &b->probe, &cast);
    size_t count = crossings->count;
    const ty_hit *expected = ty_arena_copy(&b->arena, crossings->items, count, sizeof(ty_hit));
    ty_ray first = cast.ray;
    ty_hit hit;
    for (size_t i = 0; i < count; i++) {
        assert_true(ty_solid_nearest(solid, &b->probe, &cast, &hit));
        ty_contact contact = ty_hit_contact(&hit, &cast.ray);
        double error = ty_length(ty_sub(contact.point, ty_ray_at(&first, expected[i].distance)));
        assert_true(error < 1e-6 * (scale + expected[i].distance));
        if (expected[i].was_inside != expected[i].is_inside)
            assert_int_equal(ty_dot(contact.normal, first.direction) < 0, expected[i].is_inside);
        cast.ray = ty_contact_leave(&contact, first.direction);
    }
    assert_false(ty_solid_nearest(solid, &b->probe, &cast, &hit));
}

static void each_surface_is_met_once_and_faces_outwards(void **state)
{
    bench *b = *state;
    for (int trial = 0; trial < 3000; trial++) {
        double scale = SCALES[trial % 3];
        const ty_shape *shape = scaled_sample(b, trial % 4, scale);
        const ty_solid *solid = solid_of(b, shape), *opaque = compile_opaque(&b->arena, &shape, 1);
        for (int i = 0; i < 10; i++) {
            ty_cast cast = {sample_ray(b, scale), AHEAD, 0};
            check_steps(b, solid, cast, scale);
            bool clear = ty_solid_crossings(solid, &b->probe, &cast)->count == 0;
            assert_int_equal(ty_solid_crossings(opaque, &b->probe, &cast) != NULL, clear);
        }
    }
}

static void check_no_acne(bench *b, ty_shape shape, ty_vec3 eye, double spread)
{
    const ty_solid *solid = solid_of(b, &shape);
    for (int i = 0; i < 2000; i++) {
        ty_cast cast = {{eye, ty_unit(ty_sub(sample_point(&b->sampler, spread), eye))}, AHEAD, 0};
        ty_hit hit;
        assert_true(ty_solid_nearest(solid, &b->probe, &cast, &hit));
        ty_contact contact = ty_hit_contact(&hit, &cast.ray);
        ty_vec3 way = ty_rng_direction(&b->sampler.rng);
        cast.ray = ty_contact_leave(&contact, way);
        assert_int_equal(ty_solid_nearest(solid, &b->probe, &cast, &hit),
                         ty_dot(way, contact.normal) < 0);
    }
}

static void planets_far_balls_and_thin_boxes_have_no_acne(void **state)
{
    bench *b = *state;
    ty_arena *arena = &b->arena;
    ty_cone wire = {ty_vec(-1e4, 0, 0), ty_vec(1e4, 0, 0), 1e-2, 1e-2, false};
    check_no_acne(b, ty_shape_sphere(arena, ty_vec(0, -6378e3, 0), 6378e3), ty_vec(0, 2, 0), 1);
    check_no_acne(b, ty_shape_sphere(arena, ty_vec(0, 0, 0), 10), ty_vec(3e7, 0, 1e8), 5);
    check_no_acne(b, ty_shape_box(arena, ty_vec(-9, 0, -9), ty_vec(9, 5e-5, 9)), ty_vec(0, 9, 1),
                  1);
    check_no_acne(b, ty_shape_cone(arena, &wire), ty_vec(1, 1e5, 3e4), 5e-3);
}

static void coincident_faces_leave_no_sliver_or_crack(void **state)
{
    bench *b = *state;
    ty_arena *arena = &b->arena;
    ty_shape left = ty_shape_box(arena, ty_vec(-9, -9, -9), ty_vec(0.1, 9, 9));
    ty_shape right =
        *move_shape(arena, keep_shape(arena, left), ty_transform_translate(ty_vec(9.1, 0, 0)));
    ty_shape same = *move_shape(arena, &left, ty_transform_rotate(ty_vec(360, 0, 0)));
    ty_transform turn = ty_transform_rotate(ty_vec(10, 20, 30));
    const ty_solid *merged =
        ty_solid_compile_one(arena, pair_shapes(arena, TY_SHAPE_MERGE, left, right), &turn);
    const ty_solid *nothing =
        ty_solid_compile_one(arena, pair_shapes(arena, TY_SHAPE_DIFFERENCE, left, same), &turn);
    for (int i = 0; i < 2000; i++) {
        ty_cast cast = {sample_ray(b, 1), WHOLE_LINE, 0};
        assert_int_equal(ty_solid_crossings(merged, &b->probe, &cast)->count, 2);
        assert_int_equal(ty_solid_spans(merged, &b->probe, &cast.ray, WHOLE_LINE)->count, 1);
        assert_int_equal(ty_solid_crossings(nothing, &b->probe, &cast)->count, 0);
    }
}

static void a_closed_mesh_does_not_leak_at_edges_or_corners(void **state)
{
    bench *b = *state;
    const ty_solid *solid = solid_of(b, make_octahedron(&b->arena, ty_vec(0, 0, 0)));
    for (int x = -3; x <= 3; x++)
        for (int y = -3; y <= 3; y++) {
            ty_ray ray = {ty_vec(x / 8.0, y / 8.0, 0), ty_vec(0, 0, 1)};
            const ty_spans *spans = ty_solid_spans(solid, &b->probe, &ray, AHEAD);
            assert_int_equal(spans->count, 1);
            assert_true(spans->items[0].low == 0);
            assert_true(spans->items[0].high == 1 - fabs(ray.origin.x) - fabs(ray.origin.y));
        }
    assert_false(ty_solid_inside(solid, ty_vec(0, 0, 0)));
}

static void nest_deeply(void *context)
{
    ty_arena *arena = context;
    ty_shape ball = ty_shape_sphere(arena, ty_vec(0, 0, 0), 1), tree = ball;
    for (int i = 0; i <= TY_SHAPE_DEPTH_LIMIT; i++)
        tree = *pair_shapes(arena, TY_SHAPE_MERGE, tree, ball);
}

static void double_repeatedly(void *context)
{
    ty_arena *arena = context;
    ty_shape tree = ty_shape_sphere(arena, ty_vec(0, 0, 0), 1);
    for (int i = 0; i < 40; i++)
        tree = *pair_shapes(arena, TY_SHAPE_UNION, tree, tree);
}

static void index_past_the_end(void *context)
{
    ty_vec3 vertices[3] = {0};
    ty_shape_mesh(context, &(ty_mesh){.vertices = vertices,
                                      .vertex_count = 3,
                                      .faces = &(ty_face){{0, 1, 3}},
                                      .face_count = 1});
}

static void bad_shapes_are_refused(void **state)
{
    bench *b = *state;
    assert_false(ty_protect(&b->errors, nest_deeply, &b->arena));
    assert_false(ty_protect(&b->errors, double_repeatedly, &b->arena));
    assert_false(ty_protect(&b->errors, index_past_the_end, &b->arena));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(spans_and_points_agree),
        TEST(each_surface_is_met_once_and_faces_outwards),
        TEST(planets_far_balls_and_thin_boxes_have_no_acne),
        TEST(coincident_faces_leave_no_sliver_or_crack),
        TEST(a_closed_mesh_does_not_leak_at_edges_or_corners),
        TEST(bad_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
