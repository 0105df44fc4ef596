/* Soft edges, against the shortest ray out of the solid. */
#include "../field/support.h"
#include "geometry/distance/distance.h"
#include "samples.h"

enum { POINTS = 150, FIRST_RAYS = 300, FURTHER_RAYS = 200 };

static const double distance = 0.4;

static const ty_field *fade_of(const ty_solid *solid)
{
    ty_fade fade = {.solid = solid, .distance = distance, .most_nodes = 1 << 18};
    ty_edge_fade edge_fade = {ty_fade_emit, &fade};
    const ty_field *field =
        ty_field_of_medium(new_compiler(), &(ty_density){.edge_fade = &edge_fade});
    assert_false(fade.incomplete);
    return field;
}

/* Negative if the point is outside. */
static double way_out(const ty_solid *solid, ty_probe *probe, ty_vec3 point, ty_vec3 direction)
{
    const ty_spans *spans =
        ty_solid_spans(solid, probe, &(ty_ray){point, direction}, (ty_range){0, 2 * distance});
    double end = spans->count > 0 && spans->items[0].low == 0 ? spans->items[0].high : -1;
    for (size_t i = 1; i < spans->count && spans->items[i].low < end + 1e-6; i++)
        end = spans->items[i].high;
    return end;
}

static double shortest_way_out(sampler *s, const ty_solid *solid, ty_probe *probe, ty_vec3 point)
{
    ty_vec3 best = ty_vec(0, 0, 0);
    double shortest = INFINITY;
    for (int i = 0; i < FIRST_RAYS + FURTHER_RAYS; i++) {
        ty_vec3 direction = ty_unit(ty_step(sample_point(s, 1), best, i < FIRST_RAYS ? 0 : 10));
        double way = way_out(solid, probe, point, direction);
        best = way < shortest ? direction : best;
        shortest = ty_min(way, shortest);
    }
    return shortest;
}

static void check_fade(const char *name, const ty_shape *shape, double tolerance)
{
    sampler s = {.arena = &arena, .rng = ty_rng_seed(7)};
    ty_probe probe = {.arena = &arena};
    const ty_solid *solid = ty_solid_compile_one(&arena, shape, NULL);
    const ty_field *field = fade_of(solid);
    ty_box region = ty_box_overlap(solid->outside ? ty_box_everything() : solid->bounds,
                                   cube_at(ty_vec(0, 0, 0), 4));
    for (int tested = 0; tested < POINTS;) {
        ty_vec3 point = ty_rng_point(&s.rng, region);
        if (way_out(solid, &probe, point, ty_unit(ty_vec(1, 2, 3))) < 0)
            continue;
        double expected = ty_min(shortest_way_out(&s, solid, &probe, point) / distance, 1);
        tested += expected < 1 || ty_rng_unit(&s.rng) < 0.1;
        if (!(fabs(ty_field_value(field, point) - expected) <= tolerance))
            fail_msg("%s: %g, not %g", name, ty_field_value(field, point), expected);
    }
    check_field(name, field, region, 1e-4);
}

static ty_shape ball(double x, double y, double radius)
{
    return ty_shape_sphere(&arena, ty_vec(x, y, 0), radius);
}

static ty_shape block(double low, double high)
{
    return ty_shape_box(&arena, ty_vec(low, -1, -1), ty_vec(high, 1, 1));
}

static ty_shape cone(double cap_radius)
{
    return ty_shape_cone(&arena,
                         &(ty_cone){ty_vec(0, -1, 0), ty_vec(0, 1.5, 0), 1, cap_radius, false});
}

static const ty_shape *stretched(ty_shape shape, ty_vec3 factors)
{
    return move_shape(&arena, keep_shape(&arena, shape), ty_transform_scale(factors));
}

static const ty_shape *turned(const ty_shape *shape)
{
    return move_shape(&arena, move_shape(&arena, shape, ty_transform_rotate(ty_vec(20, 35, 50))),
                      ty_transform_translate(ty_vec(0.3, -0.2, 0.1)));
}

static void primitives_fade_by_true_distance_under_any_transform(void **state)
{
    (void)state;
    ty_quadric bowl = {.square = ty_vec(1, 0, 0.5), .linear = ty_vec(0.3, -1, 0), .constant = -1};
    const struct {
        const char *name;
        ty_shape shape;
        double stretched, sheared;
    } cases[] = {
        {"sphere", ball(0.2, 0, 1), 0.01, 0.01},
        {"box", block(-1, 0.5), 0.01, 0.01},
        {"plane", ty_shape_plane(&arena, ty_vec(1, 2, 0), 0.3), 0.01, 0.01},
        {"cylinder", cone(1), 0.01, 0.01},
        {"cone", cone(0.1), 0.01, 0.01},
        {"quadric", ty_shape_quadric(&arena, &bowl), 0.01, 0.01},
        {"torus", ty_shape_torus(&arena, 1.5, 0.5), 0.03, 0.1},
    };
    for (size_t i = 0; i < TY_COUNT(cases); i++) {
        ty_shape shape = cases[i].shape;
        check_fade(cases[i].name, turned(stretched(shape, ty_vec(1.2, 1.2, 1.2))), 0.01);
        check_fade(cases[i].name, turned(stretched(shape, ty_vec(2, 0.3, 2))), 0.01);
        check_fade(cases[i].name, turned(stretched(shape, ty_vec(2, 0.7, 1))), cases[i].stretched);
        check_fade(cases[i].name, stretched(*turned(keep_shape(&arena, shape)), ty_vec(2, 0.7, 1)),
                   cases[i].sheared);
    }
}

static void holes_and_clips_fade_too(void **state)
{
    (void)state;
    const ty_shape holes[] = {ball(1, 0.5, 0.7), block(0.5, 3), cone(1),
                              *stretched(ball(0, 0, 1), ty_vec(3, 0.3, 1))};
    for (size_t i = 0; i < TY_COUNT(holes); i++)
        check_fade("hole", pair_shapes(&arena, TY_SHAPE_DIFFERENCE, ball(0, 0, 2), holes[i]), 0.01);
    ty_shape clipped = ball(0, 0, 1), inverse = block(-2, 2);
    ty_shape_clip(&arena, &clipped, turned(keep_shape(&arena, block(0, 2))));
    check_fade("clip", &clipped, 0.01);
    inverse.inverse = true;
    check_fade("inverse", &inverse, 0.01);
}

static void a_union_has_no_seams(void **state)
{
    (void)state;
    check_fade("boxes", pair_shapes(&arena, TY_SHAPE_UNION, block(-0.3, 0), block(0, 0.6)), 0.1);
    check_fade("balls", pair_shapes(&arena, TY_SHAPE_MERGE, ball(-0.5, 0, 0.6), ball(0.5, 0, 0.6)),
               0.12);
}

static void many_parts_are_each_found(void **state)
{
    (void)state;
    const ty_shape *parts[21] = {keep_shape(&arena, ball(0, 0, 3))};
    for (size_t i = 1; i < TY_COUNT(parts); i++)
        parts[i] =
            keep_shape(&arena, ball((double)(i % 5) - 2, floor((double)(i - 1) / 5) - 1.5, 0.45));
    check_fade("balls", keep_shape(&arena, ty_shape_combine(&arena, TY_SHAPE_UNION, parts + 1, 20)),
               0.02);
    check_fade("holes",
               keep_shape(&arena, ty_shape_combine(&arena, TY_SHAPE_DIFFERENCE, parts, 21)), 0.02);
}

static void shapes_without_a_formula_fade_by_a_grid(void **state)
{
    (void)state;
    const ty_shape *mesh = turned(make_octahedron(&arena, ty_vec(0, 0, 0)));
    check_fade("mesh", mesh, 0.07);
    /* From outside, the nearest point is often a corner, which the grid blunts by two spacings. */
    mesh = turned(make_octahedron(&arena, ty_vec(0, 1, 0)));
    check_fade("mesh hole", pair_shapes(&arena, TY_SHAPE_DIFFERENCE, ball(0, 0, 1.6), *mesh), 0.25);
}

static void a_shell_stays_radial_and_a_slab_planar(void **state)
{
    (void)state;
    const ty_shape *shell =
        pair_shapes(&arena, TY_SHAPE_DIFFERENCE, ball(0, -6e6, 6.1e6), ball(0, -6e6, 6e6));
    const ty_shape *slab =
        pair_shapes(&arena, TY_SHAPE_DIFFERENCE, ty_shape_plane(&arena, ty_vec(0, 1, 0), 2),
                    ty_shape_plane(&arena, ty_vec(0, 1, 0), 0));
    assert_int_equal(
        ty_field_analyse(fade_of(ty_solid_compile_one(&arena, turned(shell), NULL))).symmetry,
        TY_FIELD_RADIAL);
    assert_int_equal(
        ty_field_analyse(fade_of(ty_solid_compile_one(&arena, turned(slab), NULL))).symmetry,
        TY_FIELD_PLANAR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIELD_TEST(primitives_fade_by_true_distance_under_any_transform),
        FIELD_TEST(holes_and_clips_fade_too),
        FIELD_TEST(a_union_has_no_seams),
        FIELD_TEST(many_parts_are_each_found),
        FIELD_TEST(shapes_without_a_formula_fade_by_a_grid),
        FIELD_TEST(a_shell_stays_radial_and_a_slab_planar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
