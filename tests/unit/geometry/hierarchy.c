/* The BVH against a plain loop, and the root finder against known roots. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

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

static void check_point(const ty_bvh *bvh, const ty_box *boxes, size_t leaf_size, ty_vec3 point)
{
    int visits[BOXES] = {0};
    ty_bvh_search_point(bvh, point, count_visit, visits);
    for (size_t i = 0; i < BOXES; i++) {
        int held = !ty_box_is_empty(ty_box_overlap(boxes[i], (ty_box){point, point}));
        assert_in_range(visits[i], held, leaf_size == 1 ? held : 1);
    }
}

static void check_walks(sampler *s, const ty_box *boxes, size_t leaf_size)
{
    ty_bvh bvh = ty_bvh_build(s->arena, &(ty_bvh_source){BOXES, box_of, boxes, leaf_size});
    for (int trial = 0; trial < 300; trial++) {
        ty_ray ray = {sample_point(s, 3), trial % 3 ? ty_rng_direction(&s->rng) : ty_vec(0, -1, 0)};
        ty_range along = {-1, trial % 2 ? 2 : INFINITY};
        check_point(&bvh, boxes, leaf_size, ray.origin);
        int visits[BOXES] = {0};
        ty_bvh_walk walk;
        ty_bvh_walk_start(&walk, &bvh, &ray, along.low);
        for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);)
            visits[item]++;
        for (size_t i = 0; i < BOXES; i++) {
            ty_range in = ty_box_clip(&boxes[i], &ray, along);
            int met = in.low <= in.high;
            assert_in_range(visits[i], met, leaf_size == 1 ? met : 1);
        }
    }
}

static void a_walk_visits_what_the_ray_meets(void **state)
{
    (void)state;
    ty_arena arena = {.errors = &(ty_error_context){0}};
    sampler s = {.arena = &arena, .rng = ty_rng_seed(1)};
    ty_box boxes[BOXES] = {ty_box_everything(), ty_box_nothing()};
    for (size_t i = 2; i < BOXES; i++) {
        ty_vec3 corner = sample_point(&s, 3);
        boxes[i] = ty_box_around(corner, ty_add(corner, sample_point(&s, 1)));
    }
    check_walks(&s, boxes, 1);
    check_walks(&s, boxes, 4);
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
    check_walks(&s, boxes, 1);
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
        cmocka_unit_test(a_walk_visits_what_the_ray_meets),
        cmocka_unit_test(lopsided_and_equal_boxes_fit_the_stack),
        cmocka_unit_test(roots_are_found_at_any_scale),
        cmocka_unit_test(roots_are_found_at_the_highest_degree),
        cmocka_unit_test(a_vanishing_leading_term_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
