/* The BVH and the terrain's search against plain ones, and the root finder against known roots. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "geometry/primitive.h"
#include "geometry/roots.h"
#include "samples.h"

enum { BOXES = 600 };

static ty_box box_of(const void *context, size_t item)
{
    return ((const ty_box *)context)[item];
}

static void count_visit(void *visits, uint32_t item)
{
    ((int *)visits)[item]++;
}

typedef struct box_set {
    const ty_box *boxes;
    size_t leaf_size;
    ty_vec3 middle; /* The searches pass near it. */
} box_set;

/* A box that shares no leaf may be visited only if this one is met. */
static ty_box padded(const ty_bvh *bvh, ty_box box)
{
    double margin = 1e-5 * (1 + ty_max(ty_length(ty_sub(box.low, bvh->centre)),
                                       ty_length(ty_sub(box.high, bvh->centre))));
    ty_vec3 pad = ty_vec(margin, margin, margin);
    return ty_box_is_empty(box) ? box : (ty_box){ty_sub(box.low, pad), ty_add(box.high, pad)};
}

static bool meets(ty_box box, const ty_ray *ray, ty_range along)
{
    ty_range in = ty_box_clip(&box, ray, along);
    return in.low <= in.high;
}

static void check_point(const ty_bvh *bvh, const box_set *f, ty_vec3 point)
{
    int visits[BOXES] = {0};
    ty_bvh_search_point(bvh, point, count_visit, visits);
    for (size_t i = 0; i < BOXES; i++)
        assert_in_range(visits[i], ty_box_contains(f->boxes[i], point),
                        f->leaf_size > 1 || ty_box_contains(padded(bvh, f->boxes[i]), point));
}

static bool count_and_go_on(void *visits, uint32_t item)
{
    count_visit(visits, item);
    return true;
}

static bool no_side_parts(const ty_bvh_region *region, ty_box box)
{
    bool meets_all = !ty_box_is_empty(ty_box_overlap(box, *region->bounds));
    for (const ty_slab *own = region->slabs; own < region->slabs + region->slab_count; own++) {
        ty_range along = ty_box_along(&box, own->direction);
        meets_all &= !(along.low > own->covered.high || along.high < own->covered.low);
    }
    return meets_all;
}

/* The region is the half of a plane that is on one side of the ray, near a point on it. */
static void check_region(const ty_bvh *bvh, const box_set *f, ty_vec3 point, ty_vec3 direction)
{
    ty_vec3 normal = ty_perpendicular(direction), up = ty_scale(ty_cross(normal, direction), 1e9);
    ty_box near = {ty_sub(point, ty_vec(2, 3, INFINITY)), ty_add(point, ty_vec(3, 2, 1))};
    ty_slab slabs[] = {{normal, {ty_dot(normal, point), ty_dot(normal, point)}},
                       {up, {ty_dot(up, point), INFINITY}}};
    ty_bvh_region region = {&near, slabs, TY_COUNT(slabs)};
    int visits[BOXES] = {0};
    assert_true(ty_bvh_search_region(bvh, &region, count_and_go_on, visits));
    for (size_t i = 0; i < BOXES; i++)
        assert_in_range(visits[i], no_side_parts(&region, f->boxes[i]),
                        f->leaf_size > 1 || no_side_parts(&region, padded(bvh, f->boxes[i])));
}

/* Returns a hash of the items in the order of their visits. */
static uint64_t check_ray(const ty_bvh *bvh, const box_set *f, const ty_ray *ray, ty_range along)
{
    int visits[BOXES] = {0};
    uint64_t order = 0;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, bvh, ray, along.low);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item); order = ty_mix(order + item))
        visits[item]++;
    for (size_t i = 0; i < BOXES; i++)
        assert_in_range(visits[i], meets(f->boxes[i], ray, along),
                        f->leaf_size > 1 || meets(padded(bvh, f->boxes[i]), ray, along));
    return order;
}

/* Some rays run along an axis, some graze a corner, and some come from very far. */
static void check_walks(sampler *s, box_set f)
{
    ty_bvh bvh = ty_bvh_build(s->arena, &(ty_bvh_source){BOXES, box_of, f.boxes, f.leaf_size});
    for (int trial = 0; trial < 300; trial++) {
        ty_vec3 point = trial % 5 ? ty_add(f.middle, sample_point(s, 3)) : f.boxes[2 + trial].low;
        ty_ray ray = {point, trial % 3 ? ty_rng_direction(&s->rng) : ty_vec(0, -1, 0)};
        double far = trial % 7 ? 0 : 1e7;
        ray.origin = ty_ray_at(&ray, -far);
        ty_range along = {far - 1, trial % 2 ? far + 2 : INFINITY};
        uint64_t orders[TY_SIMD_COUNT];
        for (ty_simd simd = TY_SIMD_NONE; simd < TY_SIMD_COUNT; simd++) {
            if (!ty_simd_available(simd))
                continue;
            bvh.kernels = TY_PICK_KERNELS(ty_bvh_kernels, simd);
            check_point(&bvh, &f, point);
            check_region(&bvh, &f, point, ray.direction);
            orders[simd] = check_ray(&bvh, &f, &ray, along);
            assert_int_equal(orders[simd], orders[TY_SIMD_NONE]);
        }
    }
}

static void a_walk_visits_what_the_ray_meets_however_far_from_the_origin(void **state)
{
    (void)state;
    ty_arena arena = {.errors = &(ty_error_context){0}};
    sampler s = {.arena = &arena, .rng = ty_rng_seed(1)};
    const ty_vec3 middles[] = {ty_vec(0, 0, 0), ty_vec(1e3, 6.4e6, -3e8)};
    for (size_t m = 0; m < TY_COUNT(middles); m++) {
        ty_box boxes[BOXES] = {ty_box_everything(), ty_box_nothing()};
        for (size_t i = 2; i < BOXES; i++) {
            ty_vec3 corner = ty_add(middles[m], sample_point(&s, 3));
            boxes[i] = ty_box_around(corner, ty_add(corner, sample_point(&s, 1)));
        }
        check_walks(&s, (box_set){boxes, 1, middles[m]});
        check_walks(&s, (box_set){boxes, 4, middles[m]});
    }
    ty_arena_free(&arena);
}

static void lopsided_and_equal_boxes_fit_the_stack(void **state)
{
    (void)state;
    ty_arena arena = {.errors = &(ty_error_context){0}};
    sampler s = {.arena = &arena, .rng = ty_rng_seed(2)};
    ty_box boxes[BOXES];
    for (int i = 0; i < BOXES; i++) {
        double size = i < BOXES / 2 ? ldexp(1, i) : 1;
        boxes[i] = ty_box_around(ty_vec(-3, -3, -3), ty_vec(size, size, size));
    }
    check_walks(&s, (box_set){boxes, .leaf_size = 1});
    ty_arena_free(&arena);
}

static void moved_bounds_hold_a_ball_of_boxes_closely(void **state)
{
    (void)state;
    ty_arena arena = {.errors = &(ty_error_context){0}};
    ty_rng rng = ty_rng_seed(5);
    const ty_matrix forward = {{ty_vec(0.6, 0, -0.8), ty_vec(0, 1, 0), ty_vec(0.8, 0, 0.6)},
                               ty_vec(5, 0, -3)};
    ty_box boxes[BOXES], exact = ty_box_nothing();
    for (size_t i = 0; i < BOXES; i++) {
        ty_vec3 corner = ty_rng_direction(&rng);
        boxes[i] = ty_box_around(corner, ty_scale(corner, 0.99));
        exact = ty_box_join(exact, ty_matrix_box(&forward, boxes[i]));
    }
    ty_bvh bvh = ty_bvh_build(&arena, &(ty_bvh_source){BOXES, box_of, boxes, 3});
    ty_box moved = ty_bvh_moved_bounds(&bvh, &forward);
    assert_true(ty_box_contains(moved, exact.low) && ty_box_contains(moved, exact.high));
    double loose = ty_box_size(ty_matrix_box(&forward, bvh.bounds)).x;
    assert_true(ty_box_size(moved).x < (ty_box_size(exact).x + loose) / 2);
    ty_arena_free(&arena);
}

/* Only a search for one hit leaves out the rays that rise more steeply than the terrain. */
static void terrain_gives_a_steep_ray_the_first_of_all_its_hits(void **state)
{
    (void)state;
    enum { SIDE = 17 };
    ty_arena arena = {.errors = &(ty_error_context){0}};
    ty_rng rng = ty_rng_seed(4);
    uint16_t heights[SIDE][SIDE];
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            heights[z][x] = (uint16_t)(20000 + 9000 * sin(0.5 * x) + 4000 * sin(0.4 * z + x / 9.0));
    ty_shape shape =
        ty_shape_height_field(&arena, NULL, &(ty_height_field){heights[0], SIDE, SIDE, 0, false});
    int hits = 0;
    for (int trial = 0; trial < 20000; trial++) {
        ty_ray ray = {ty_vec(ty_rng_between(&rng, -0.1, 1.1), ty_rng_between(&rng, 0, 0.6),
                             ty_rng_between(&rng, -0.1, 1.1)),
                      ty_rng_direction(&rng)};
        ty_probe probe = {.arena = &arena};
        ty_hit_list one = {{0, INFINITY}, TY_CLOSEST_HIT, .probe = &probe}, all = one;
        all.mode = TY_ALL_HITS;
        shape.primitive.type->cross(shape.primitive.data, &ray, &all);
        shape.primitive.type->cross(shape.primitive.data, &ray, &one);
        double first = INFINITY;
        for (size_t i = 0; i < probe.hits.count; i++)
            if (probe.hits.items[i].seen)
                first = fmin(first, probe.hits.items[i].distance);
        assert_true(first == (one.found ? one.hit.distance : INFINITY));
        hits += one.found && ray.direction.y > 0.8;
    }
    assert_true(hits > 100);
    ty_arena_free(&arena);
}

static void roots_are_found_at_any_scale(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(3);
    for (int trial = 0; trial < 3000; trial++) {
        int degree = 1 + trial % 8;
        double scale = pow(10, ty_rng_between(&rng, -6, 11));
        double expected[TY_MAX_DEGREE], found[TY_MAX_DEGREE], product[TY_MAX_DEGREE + 1] = {1};
        for (int i = 0; i < degree; i++) {
            expected[i] = scale * (i - degree / 2.0 + ty_rng_between(&rng, 0.01, 0.99));
            for (int j = i + 1; j >= 0; j--)
                product[j] = (j > 0 ? product[j - 1] : 0) - expected[i] * product[j];
        }
        ty_range within = {-degree * scale, degree * scale};
        assert_int_equal(ty_polynomial_roots(product, degree, within, found), degree);
        for (int i = 0; i < degree; i++)
            assert_true(fabs(found[i] - expected[i]) < 1e-10 * scale);
    }
}

/* Chebyshev's polynomial has the roots that coefficients hold best. */
static void roots_are_found_at_the_highest_degree(void **state)
{
    (void)state;
    double terms[TY_MAX_DEGREE + 1][TY_MAX_DEGREE + 1] = {{1}, {0, 1}}, found[TY_MAX_DEGREE];
    for (int n = 2; n <= TY_MAX_DEGREE; n++)
        for (int i = 0; i <= n; i++)
            terms[n][i] = (i > 0 ? 2 * terms[n - 1][i - 1] : 0) - terms[n - 2][i];
    assert_int_equal(
        ty_polynomial_roots(terms[TY_MAX_DEGREE], TY_MAX_DEGREE, (ty_range){-2, 2}, found),
        TY_MAX_DEGREE);
    for (int i = 0; i < TY_MAX_DEGREE; i++)
        assert_true(fabs(found[i] + cos(TY_PI * (i + 0.5) / TY_MAX_DEGREE)) < 1e-5);
}

static void a_vanishing_leading_term_is_harmless(void **state)
{
    (void)state;
    double roots[4];
    assert_int_equal(ty_polynomial_roots((double[]){-4, 0, 1, 0, 0}, 4, (ty_range){0, 9}, roots),
                     1);
    assert_true(fabs(roots[0] - 2) < 1e-14);
    assert_int_equal(ty_polynomial_roots((double[]){1, 0, 0, 0, 1}, 4, (ty_range){-9, 9}, roots),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_visits_what_the_ray_meets_however_far_from_the_origin),
        cmocka_unit_test(lopsided_and_equal_boxes_fit_the_stack),
        cmocka_unit_test(moved_bounds_hold_a_ball_of_boxes_closely),
        cmocka_unit_test(terrain_gives_a_steep_ray_the_first_of_all_its_hits),
        cmocka_unit_test(roots_are_found_at_any_scale),
        cmocka_unit_test(roots_are_found_at_the_highest_degree),
        cmocka_unit_test(a_vanishing_leading_term_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
