/* Lit intervals with filters, projectors and area lights, compared with full shadow rays. */
#include "../fixture.h"

#include "base/random.h"
#include "render/surface/shadow_ray.h"
#include "render/visibility/visibility.h"

enum { RAYS = 20, STEPS = 2000, FINE_GRID = 12 };

static const double LENGTH = 10, PRECISION = 1e-3;

#define LIGHT(more) "light_source { <0.3, 9, 0.2> rgb 1 " more " }\n"
#define BARS "#for (I, -3, 3) box { <-9, 3, I>, <9, 3.1, I + 0.4> } #end\n"

typedef ty_rgb reference(ty_tracer *tracer, const ty_light *light, ty_vec3 point);

static ty_rgb from_centre(ty_tracer *tracer, const ty_light *light, ty_vec3 point)
{
    ty_light_sample to_light = ty_light_sample_at(light, point);
    return ty_tracer_shadow(tracer, light, point, &to_light);
}

static ty_rgb from_grid(ty_tracer *tracer, const ty_light *light, ty_vec3 point)
{
    const ty_light_area *area = &light->source.area;
    ty_light_axes axes = ty_light_axes_for(light, point);
    int count = area->jitter ? FINE_GRID : area->size[0];
    ty_rgb sum = ty_rgb_all(0);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            ty_vec3 offset =
                ty_light_grid_offset(light, &axes, (i + 0.5) * area->size[0] / count - 0.5,
                                     (j + 0.5) * area->size[1] / count - 0.5);
            ty_light_sample to_light = ty_light_area_sample(light, point, offset);
            sum = ty_rgb_add(sum, ty_tracer_shadow(tracer, light, point, &to_light));
        }
    return ty_rgb_scale(sum, 1.0f / (count * count));
}

static ty_rgb light_at(const ty_lit_intervals *intervals, double distance)
{
    ty_rgb sum = ty_rgb_all(0);
    for (size_t i = 0; i < intervals->count; i++)
        if (distance >= intervals->items[i].along.low && distance < intervals->items[i].along.high)
            sum = ty_rgb_add(sum, intervals->items[i].transmittance);
    return sum;
}

typedef struct trial {
    fixture fixture;
    ty_worker worker;
    const ty_render_scene *scene;
    ty_visibility_thread *thread;
} trial;

static void begin(trial *s, const char *text)
{
    fixture_open(&s->fixture, text);
    s->worker = (ty_worker){.persistent.errors = &s->fixture.errors};
    s->scene = fixture_prepare(&s->fixture);
    ty_pool *pool = ty_pool_create(&s->fixture.arena, 5);
    s->thread = ty_visibility_thread_create(
        ty_visibility_prepare(&s->fixture.arena, pool, s->scene), &s->worker);
    ty_pool_free(pool);
}

static void end(trial *s)
{
    ty_arena_free(&s->worker.persistent);
    fixture_close(&s->fixture);
}

/* The mean error of the light on rays along z, some of which must be lit and some shaded. */
static double mean_error(const char *text, reference *expected, int steps)
{
    trial s;
    begin(&s, text);
    ty_tracer *tracer = ty_tracer_create(&s.fixture.arena, s.scene);
    ty_rng rng = ty_rng_seed(1);
    double error = 0, light = 0;
    for (int i = 0; i < RAYS; i++) {
        ty_vec3 origin = ty_rng_point(&rng, (ty_box){ty_vec(-2, 0, -5), ty_vec(2, 1, -5)});
        ty_visibility_query query = {{origin, ty_vec(0, 0, 1)}, {0, LENGTH}, 0, PRECISION, 0};
        const ty_lit_intervals *intervals = ty_visibility_along(s.thread, &query);
        for (int step = 0; step < steps; step++) {
            double distance = LENGTH * (step + ty_rng_unit(&rng)) / steps;
            ty_rgb right = expected(tracer, s.scene->lights, ty_ray_at(&query.ray, distance));
            error += ty_rgb_peak(ty_rgb_sub(light_at(intervals, distance), right)) / (RAYS * steps);
            light += ty_rgb_grey(right) / (RAYS * steps);
        }
    }
    end(&s);
    assert_true(light > 0.02 && light < 0.98);
    return error;
}

#define assert_matches(text, tolerance) \
    assert_near(mean_error(text, from_centre, STEPS), 0, tolerance)

static void uniform_filters_are_exact(void **state)
{
    (void)state;
    assert_matches(
        LIGHT("") BARS
        "sphere { 5*y, 1 pigment { rgbf <1, 0.5, 0.2, 0.9> } }"
        "merge { box { <-1, 2, -3>, <1, 2.5, 1> } sphere { 2.5*y, 1 } pigment { rgbt 0.7 } }",
        1e-6);
}

static void patterned_and_fading_filters_are_close(void **state)
{
    (void)state;
    assert_matches(
        LIGHT("") "plane { y, 3.5 pigment { checker rgbf <1, 0, 0, 1> rgbf <0, 0, 1, 1> } }", 1e-3);
    assert_matches(
        LIGHT("parallel point_at 0") "plane { y, 3 pigment { bozo color_map { [0 rgbt 0] "
                                     "[1 rgbt 1] } } }",
        3e-3);
    assert_matches(LIGHT("") BARS
                   "sphere { 5*y, 1 pigment { rgbt 1 } interior { fade_distance 1 fade_power 2 } }",
                   3e-3);
}

static void isosurfaces_and_thin_rings_are_found(void **state)
{
    (void)state;
    assert_matches(LIGHT("") "isosurface { function { abs(y - 3) + 0.4*sin(5*x)*sin(5*z) } "
                             "contained_by { box { <-2, 2, -2>, <2, 4, 2> } } }",
                   1e-3);
    assert_matches(LIGHT("") "#for (I, 1, 20) torus { 1 + I/10, 0.004 translate 3*y } #end", 4e-3);
}

/* Its sides are no power of two, and water leaves holes in it. */
#define HILLS                                                                                     \
    "height_field { function 37, 23 { 0.5 + 0.4*sin(17*x)*sin(11*y) } water_level 0.5 translate " \
    "-0.5 "                                                                                       \
    "scale <7, 2, 9> rotate <10, 25, 0> translate 3.5*y }"

static void the_shadows_of_terrain_are_exact(void **state)
{
    (void)state;
    assert_matches(LIGHT("") HILLS, 1e-6);
    assert_matches(LIGHT("parallel point_at 0") HILLS, 1e-6);
}

static void crowded_csg_is_close(void **state)
{
    (void)state;
    assert_matches(LIGHT("") "merge { #for (I, 0, 299) sphere { vrotate(x, I*<0, 7, 13>), 0.3 } "
                             "#end translate 4*y }",
                   1e-6);
    assert_matches(
        LIGHT("") "difference { sphere { 0, 2 } #for (I, 0, 299) sphere { vrotate(1.5*x, "
                  "I*<0, 7, 13>), 0.6 } #end translate 4*y }",
        1e-3);
}

static void a_projector_admits_light_and_hides_what_is_behind_it(void **state)
{
    (void)state;
    assert_matches(LIGHT("projected_through { sphere { 5*y, 1.5 } }") BARS
                   "box { <-9, 7, -9>, <9, 8, 9> }",
                   1e-4);
    assert_matches(LIGHT("parallel point_at 0 projected_through { disc { 5*y, y, 3, 1 } }") BARS,
                   1e-4);
}

static void a_light_may_lie_on_a_surface(void **state)
{
    (void)state;
    assert_matches("light_source { vrotate(9*y, 10) rgb 1 } box { <-9, 9, -9>, 10 rotate 10 }" BARS,
                   1e-6);
}

static void area_lights_give_the_mean_of_their_points(void **state)
{
    (void)state;
    assert_near(mean_error(LIGHT("area_light x, z, 4, 4") BARS, from_grid, 100), 0, 1e-6);
    assert_near(mean_error(LIGHT("area_light x, z, 4, 4 parallel point_at 0") BARS, from_grid, 100),
                0, 1e-6);
    assert_near(mean_error(LIGHT("area_light x, z, 3, 3 jitter") BARS, from_grid, 50), 0, 0.03);
}

#define CROWNS                                                                               \
    "#declare R = seed(1); #declare Crown = mesh { #for (I, 1, 1000) "                       \
    "#local P = <rand(R), rand(R), rand(R)>;"                                                \
    "triangle { P, P + 0.1*<rand(R), 0, 0.3>, P + 0.1*<0, rand(R), rand(R)> } #end }"        \
    "#for (I, 1, 60) object { Crown scale 2 rotate 360*rand(R)*y translate <6*rand(R) - 3, " \
    "4*rand(R), 10*rand(R) - 5> } #end"

static double lit_length(const ty_lit_intervals *intervals, ty_range along)
{
    double sum = 0;
    for (const ty_lit_interval *own = intervals->items; own < TY_END(*intervals); own++)
        sum +=
            own->transmittance.g * ty_max(ty_range_width(ty_range_overlap(own->along, along)), 0);
    return sum;
}

/* At the finer precision every triangle is solved for. Some of the rays pass through the crowns. */
static void a_shadow_map_lights_as_much_of_a_ray_as_the_triangles_do(void **state)
{
    (void)state;
    const double coarse = 0.25;
    trial s;
    begin(&s, "light_source { <3, 20, 2> rgb 1 parallel point_at 0 } sphere { 7*y, 1 }" CROWNS);
    ty_rng rng = ty_rng_seed(2);
    int partly_lit = 0;
    for (int i = 0; i < RAYS; i++) {
        ty_vec3 origin = ty_rng_point(&rng, (ty_box){ty_vec(-2, -1, -5), ty_vec(2, 3, -5)});
        ty_range first_part = {0, ty_rng_between(&rng, 1, LENGTH)};
        ty_visibility_query query = {{origin, ty_vec(0, 0, 1)}, {0, LENGTH}, 0, PRECISION, 0};
        const ty_lit_intervals *intervals = ty_visibility_along(s.thread, &query);
        double expected = lit_length(intervals, first_part);

        query.precision = coarse;
        intervals = ty_visibility_along(s.thread, &query);
        for (const ty_lit_interval *own = intervals->items; own < TY_END(*intervals); own++)
            partly_lit += own->transmittance.g < 1;
        assert_near(lit_length(intervals, first_part), expected, coarse);
    }
    assert_true(partly_lit > RAYS);
    end(&s);
}

static bool is_simple(const char *text)
{
    trial s;
    begin(&s, text);
    ty_visibility_along(
        s.thread,
        &(ty_visibility_query){{ty_vec(0, 1, -5), ty_vec(0, 0, 1)}, {0, LENGTH}, 0, PRECISION, 0});
    bool simple = ty_visibility_was_simple(s.thread);
    end(&s);
    return simple;
}

static void one_convex_caster_is_simple(void **state)
{
    (void)state;
    assert_true(is_simple(LIGHT("") "plane { y, 0 } sphere { 4*y, 1 } sphere { 9*x, 1 }"));
    assert_false(is_simple(LIGHT("") BARS));
    assert_false(is_simple(LIGHT("") "torus { 1, 0.2 translate 4*y }"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_filters_are_exact),
        cmocka_unit_test(patterned_and_fading_filters_are_close),
        cmocka_unit_test(isosurfaces_and_thin_rings_are_found),
        cmocka_unit_test(the_shadows_of_terrain_are_exact),
        cmocka_unit_test(crowded_csg_is_close),
        cmocka_unit_test(a_projector_admits_light_and_hides_what_is_behind_it),
        cmocka_unit_test(a_light_may_lie_on_a_surface),
        cmocka_unit_test(area_lights_give_the_mean_of_their_points),
        cmocka_unit_test(a_shadow_map_lights_as_much_of_a_ray_as_the_triangles_do),
        cmocka_unit_test(one_convex_caster_is_simple),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
