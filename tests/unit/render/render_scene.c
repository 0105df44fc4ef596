/* The prepared scene, and the queries that media make of it. */
#include "fixture.h"

#include "base/random.h"
#include "render/pixel/cull.h"
#include "render/scene/surface.h"
#include "render/surface/shadow_ray.h"
#include "render/surface/trace.h"

#define SMOKE "interior { media { absorption 1 } } "

static size_t surface_count(const char *text)
{
    fixture self;
    fixture_open(&self, text);
    size_t count = fixture_prepare(&self)->world->child_count;
    fixture_close(&self);
    return count;
}

static void only_invisible_containers_leave_the_world(void **state)
{
    (void)state;
    assert_int_equal(surface_count("sphere { 0, 1 hollow pigment { rgbt 1 } " SMOKE "}"), 0);
    assert_int_equal(surface_count("sphere { 0, 1 hollow pigment { rgbf 1 } " SMOKE "}"), 0);
    assert_int_equal(surface_count("sphere { 0, 1 hollow pigment { rgbt 1 } }"), 1);
    assert_int_equal(surface_count("sphere { 0, 1 pigment { rgbt 1 } " SMOKE "}"), 1);
    assert_int_equal(
        surface_count("sphere { 0, 1 hollow pigment { rgbf <1, 1, 0.9, 1> } " SMOKE "}"), 1);
    assert_int_equal(
        surface_count("sphere { 0, 1 hollow pigment { rgbt 1 } finish { phong 1 } " SMOKE "}"), 1);
    assert_int_equal(
        surface_count("sphere { 0, 1 hollow pigment { rgbt 1 } interior { ior 2 } " SMOKE "}"), 1);
}

static void containers_know_their_place(void **state)
{
    (void)state;
    fixture self;
    fixture_open(&self, "#declare Puff = sphere { 0, 1 " SMOKE "}"
                        "union { object { Puff } object { Puff hollow off } hollow translate 3*x }"
                        "difference { object { Puff } plane { y, 0 } no_shadow }"
                        "merge { sphere { 0, 1 } sphere { x, 1 hollow } " SMOKE "}");
    const ty_render_scene *scene = fixture_prepare(&self);
    const ty_container_instance *found = scene->containers.items;
    assert_int_equal(scene->containers.count, 4);
    assert_true(found[0].hollow && !found[1].hollow && !found[2].hollow && found[3].hollow);
    assert_near(found[0].outer->forward.offset.x, 3, 0);
    assert_null(found[0].csg_clip);
    assert_int_equal(found[2].csg_clip->shape->kind, TY_SHAPE_DIFFERENCE);
    assert_true(found[2].flags & TY_OBJECT_NO_SHADOW);
    assert_int_equal(found[3].object->shape.kind, TY_SHAPE_MERGE);
    fixture_close(&self);
}

static void moved_copies_share_one_field(void **state)
{
    (void)state;
    fixture self;
    fixture_open(&self,
                 "#declare T = texture { pigment { granite } }"
                 "sphere { 0, 1 texture { T } translate x } box { 0, 1 texture { T scale 2 } }");
    const ty_solid *parts = fixture_prepare(&self)->world->children;
    assert_non_null(ty_surface_of(&parts[0])->outer.material->field);
    assert_ptr_equal(ty_surface_of(&parts[0])->outer.material->field,
                     ty_surface_of(&parts[1])->outer.material->field);
    fixture_close(&self);
}

static void max_radiance_bounds_emission(void **state)
{
    (void)state;
    fixture self;
    fixture_open(&self, "background { rgb 5 } sphere { 0, 1 finish { emission 10 }"
                        "pigment { bozo color_map { [0 rgb 0] [1 rgb <1, 3, 1>] } } }");
    const ty_render_scene *scene = fixture_prepare(&self);
    assert_near(scene->max_radiance, 30, 0);
    assert_false(scene->has_clear_casters);
    fixture_close(&self);
}

/* The pane reflects at its front, so the ray goes on in two; within it there is no segment. */
static void the_visibility_pass_numbers_the_paths(void **state)
{
    (void)state;
    fixture self;
    fixture_open(&self,
                 "global_settings { max_trace_level 2 } plane { -z, -5 }"
                 "box { <-9, -9, 0>, <9, 9, 1> pigment { rgbt 0.5 } finish { reflection 0.25 } }");
    ty_tracer *tracer = ty_tracer_create(&self.arena, fixture_prepare(&self));
    ty_segment found[8];
    assert_int_equal(ty_trace_visibility_pass(tracer, 0.5, 0.5, found, TY_COUNT(found)), 3);
    const double expected[][3] = {{1, 10, 1}, {3, INFINITY, 0.25}, {4, 4, 0.25}};
    for (size_t i = 0; i < TY_COUNT(expected); i++) {
        assert_int_equal(found[i].path, expected[i][0]);
        assert_near(1 / found[i].length, 1 / expected[i][1], 1e-9);
        assert_near(found[i].weight, expected[i][2], 1e-6);
    }
    assert_int_equal(ty_trace_visibility_pass(tracer, 0.5, 0.5, found, 1), 1);
    fixture_close(&self);
}

static void a_shadow_ray_starts_anywhere(void **state)
{
    (void)state;
    fixture self;
    fixture_open(&self, "light_source { 9*y rgb 1 } sphere { 0, 1 pigment { rgbt 0.5 }"
                        "interior { fade_distance 1 fade_power 1 } }");
    const ty_render_scene *scene = fixture_prepare(&self);
    ty_tracer *tracer = ty_tracer_create(&self.arena, scene);
    const double cases[][2] = {{2, 1}, {0, 0.5 / 2}, {-2, 0.25 / 3}};
    for (size_t i = 0; i < TY_COUNT(cases); i++) {
        ty_vec3 point = ty_vec(0, cases[i][0], 0);
        ty_light_sample to_light = ty_light_sample_at(scene->lights, point);
        assert_grey(ty_tracer_shadow(tracer, scene->lights, point, &to_light), cases[i][1]);
    }
    fixture_close(&self);
}

static void a_pixel_grows_with_distance(void **state)
{
    (void)state;
    fixture self;
    fixture_open(&self, "");
    self.options.width = self.options.height = 100;
    assert_near(ty_camera_pixel_size(&fixture_prepare(&self)->camera, ty_vec(0, 0, 40)), 0.5, 1e-5);
    fixture_close(&self);
}

static double distance_in(fixture *self, const ty_solid *world, const ty_ray *ray)
{
    ty_hit hit;
    ty_cast cast = {*ray, {0, INFINITY}, 0};
    return ty_solid_nearest(world, &(ty_probe){.arena = &self->arena}, &cast, &hit) ? hit.distance
                                                                                    : -1;
}

/* Returns how many parts the pieces of a 64-pixel picture keep. */
static size_t check_culling(fixture *self, ty_rng *rng)
{
    self->options.width = self->options.height = 64;
    const ty_render_scene *scene = fixture_prepare(self);
    size_t kept = 0;
    for (int i = 0; i < 64; i++) {
        ty_rect area = {i % 8 * 8, i / 8 * 8, i % 8 * 8 + 8, i / 8 * 8 + 8};
        ty_cull cull;
        const ty_solid *some = ty_cull_world(&cull, scene, area);
        kept += some->child_count;
        for (int k = 0; k < 20; k++) {
            ty_ray ray;
            double x = ty_rng_between(rng, area.left - 1, area.right + 1);
            ty_camera_ray(&scene->camera, x, ty_rng_between(rng, area.top - 1, area.bottom + 1),
                          &ray);
            assert_near(distance_in(self, some, &ray), distance_in(self, scene->world, &ray), 0);
        }
    }
    return kept;
}

static void culling_loses_no_hit(void **state)
{
    (void)state;
    enum { SCENES = 40, PARTS = 7, PIECES = 64 };
    ty_rng rng = ty_rng_seed(1);
    size_t kept = 0;
    for (int seed = 0; seed < SCENES; seed++) {
        char text[1024];
        snprintf(
            text, sizeof text,
            "#declare R = seed(%d); #macro V() (2*<rand(R), rand(R), rand(R)> - 1) #end\n"
            "#macro Put() scale 1.5 + V() rotate 180*V() translate 5*V() #end\n"
            "camera { direction z + V()/3 right x*(2*mod(%d, 2) - 1) + V()/3 Put() }"
            "plane { y, -9 Put() } sphere { -1000*y, 990 Put() } box { 0, 1 inverse Put() }"
            "cone { 0, 1, y, 0 Put() } cylinder { 0, 3*y, 1 open Put() } torus { 1, 0.3 Put() }"
            "quadric { <1, -9, 1>, 0, 0, -1 Put() }",
            seed, seed);
        fixture self;
        fixture_open(&self, text);
        kept += check_culling(&self, &rng);
        fixture_close(&self);
    }
    assert_in_range(kept, 1, SCENES * PARTS * PIECES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_invisible_containers_leave_the_world),
        cmocka_unit_test(containers_know_their_place),
        cmocka_unit_test(moved_copies_share_one_field),
        cmocka_unit_test(max_radiance_bounds_emission),
        cmocka_unit_test(the_visibility_pass_numbers_the_paths),
        cmocka_unit_test(a_shadow_ray_starts_anywhere),
        cmocka_unit_test(a_pixel_grows_with_distance),
        cmocka_unit_test(culling_loses_no_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
