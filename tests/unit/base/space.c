/* Transforms and boxes. */
#include "../unit.h"

#include "base/random.h"
#include "base/transform.h"

static const ty_box cube = {{.at = {-2, -2, -2}}, {.at = {2, 2, 2}}};

static void assert_same_point(ty_vec3 a, ty_vec3 b)
{
    assert_true(ty_length(ty_sub(a, b)) < 1e-9);
}

static ty_transform random_transform(ty_rng *rng)
{
    ty_transform turn = ty_transform_rotate(ty_scale(ty_rng_point(rng, cube), 90));
    ty_transform scale = ty_transform_scale(ty_add(ty_rng_point(rng, cube), ty_vec(3, -3, 3)));
    ty_transform move = ty_transform_translate(ty_rng_point(rng, cube));
    ty_transform both = ty_transform_then(&turn, &scale);
    return ty_transform_then(&both, &move);
}

static void transforms_apply_in_the_order_written(void **state)
{
    (void)state;
    ty_transform turn = ty_transform_rotate(ty_vec(90, 90, 0));
    ty_transform move = ty_transform_translate(ty_vec(0, 1, 0));
    ty_transform both = ty_transform_then(&move, &turn);
    assert_same_point(ty_matrix_point(&both.forward, ty_vec(0, 0, 0)), ty_vec(1, 0, 0));
}

static void the_kept_inverse_is_the_inverse(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(1);
    for (int trial = 0; trial < 1000; trial++) {
        ty_transform kept = random_transform(&rng), solved;
        ty_vec3 point = ty_rng_point(&rng, cube), image = ty_matrix_point(&kept.forward, point);
        assert_true(ty_transform_from_matrix(&solved, &kept.forward));
        assert_same_point(ty_matrix_point(&kept.inverse, image), point);
        assert_same_point(ty_matrix_point(&solved.inverse, image), point);
    }
}

static void a_flat_matrix_has_no_inverse(void **state)
{
    (void)state;
    ty_matrix flat = {.row = {ty_vec(1, 2, 3), ty_vec(2, 4, 6), ty_vec(0, 0, 1)}};
    ty_transform transform;
    assert_false(ty_transform_from_matrix(&transform, &flat));
}

static void a_moved_box_holds_its_moved_points(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(2);
    for (int trial = 0; trial < 1000; trial++) {
        ty_matrix m = random_transform(&rng).forward;
        ty_vec3 image = ty_matrix_point(&m, ty_rng_point(&rng, cube));
        assert_true(ty_box_contains(ty_matrix_box(&m, cube), image));
        assert_true(ty_box_contains(ty_matrix_box(&m, ty_box_everything()), image));
        assert_true(ty_box_is_empty(ty_matrix_box(&m, ty_box_nothing())));
    }
}

static void a_clipped_ray_is_the_part_inside(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(3);
    for (int trial = 0; trial < 10000; trial++) {
        ty_ray ray = {ty_scale(ty_rng_point(&rng, cube), 2), ty_rng_direction(&rng)};
        if (trial % 2)
            ray.direction.at[trial % 3] = 0;
        ty_range inside = ty_box_clip(&cube, &ray, (ty_range){0, INFINITY});
        double t = ty_rng_between(&rng, 0, 8);
        assert_int_equal(t >= inside.low && t <= inside.high,
                         ty_box_contains(cube, ty_ray_at(&ray, t)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_apply_in_the_order_written),
        cmocka_unit_test(the_kept_inverse_is_the_inverse),
        cmocka_unit_test(a_flat_matrix_has_no_inverse),
        cmocka_unit_test(a_moved_box_holds_its_moved_points),
        cmocka_unit_test(a_clipped_ray_is_the_part_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
