/* What a hit tells of each primitive, on shapes read from a scene's text. */
#include "../render/fixture.h"

typedef struct touch {
    bool found, has_textures;
    double distance;
    ty_vec3 normal;
    ty_uv uv;
    ty_part_textures textures;
} touch;

static touch shoot(const char *text, ty_vec3 origin, ty_vec3 direction)
{
    fixture s;
    fixture_open(&s, text);
    ty_cast cast = {{origin, ty_unit(direction)}, {0, INFINITY}, 0};
    ty_hit hit;
    touch t = {.found = ty_solid_nearest(fixture_prepare(&s)->world, &(ty_probe){.arena = &s.arena},
                                         &cast, &hit)};
    if (t.found) {
        ty_contact contact = ty_hit_contact(&hit, &cast.ray);
        t.distance = hit.distance;
        t.normal = contact.normal;
        t.uv = ty_hit_uv(&hit, contact.point);
        t.has_textures = ty_hit_textures(&hit, contact.point, &t.textures);
    }
    fixture_close(&s);
    return t;
}

/* From 10 above. */
static touch drop(const char *text, double x, double z)
{
    return shoot(text, ty_vec(x, 10, z), ty_vec(0, -1, 0));
}

#define assert_normal(touch, x, y, z) \
    assert_near(ty_length(ty_sub((touch).normal, ty_unit(ty_vec(x, y, z)))), 0, 1e-4)

/* The figures are POV-Ray's, read from an 8-bit picture. */
static void uv_follows_the_shape_as_it_was_written(void **state)
{
    (void)state;
    touch sphere = shoot("sphere { 0, 1 rotate 90*y }", ty_vec(3, 1, -2), ty_vec(-3, -1, 2));
    assert_near(sphere.uv.u, 0.157, 0.003);
    assert_near(sphere.uv.v, 0.584, 0.003);
    touch torus = drop("torus { 1, 0.3 }", 1.1, 0.4);
    assert_near(torus.uv.u, 0.443, 0.003);
    assert_near(torus.uv.v, 0.655, 0.003);
    touch box = drop("box { 0, 1 scale 2 }", 0.2, 0.6);
    assert_near(box.uv.u, 0.275, 0.003);
    assert_near(box.uv.v, 0.898, 0.003);
}

static void a_mesh_blends_its_corners(void **state)
{
    (void)state;
    touch t = drop("mesh2 { vertex_vectors { 3, 0, x, z } normal_vectors { 3, y, x, y }"
                   "uv_vectors { 3, <0, 0>, <2, 0>, <0, 4> }"
                   "texture_list { 2, texture { pigment { rgb 0 } } texture { pigment { rgb 1 } } }"
                   "face_indices { 1, <0, 1, 2>, 0, 1, 0 } }",
                   0.2, 0.3);
    assert_normal(t, 0.2, 0.8, 0);
    assert_near(t.uv.u, 0.4, 1e-12);
    assert_near(t.uv.v, 1.2, 1e-12);
    assert_true(t.has_textures);
    assert_int_equal(t.textures.indices[1], 1);
    assert_near(t.textures.weights[1], 0.2, 1e-12);
}

static void water_hides_the_low_ground(void **state)
{
    (void)state;
    const char *ramp = "height_field { function 9, 9 { 0.1 + 0.5*x } smooth water_level 0.3 }";
    assert_false(drop(ramp, 0.35, 0.5).found);
    assert_near(drop(ramp, 0.45, 0.5).distance, 10 - 0.325, 1e-4);
    assert_normal(drop(ramp, 0.45, 0.5), -0.5, 1, 0);
}

static void an_isosurface_needs_no_gradient(void **state)
{
    (void)state;
    touch ball =
        drop("isosurface { function { 1e6*(x*x + y*y + z*z) } threshold 0.25e6 max_gradient 1 }",
             0.3, 0);
    assert_near(ball.distance, 9.6, 1e-4);
    assert_normal(ball, 0.3, 0.4, 0);
    const char *spike =
        "isosurface { function { 1 - 2*exp(-pow(1e4*(y - 0.123), 2)) } accuracy 1e-6 }";
    assert_near(drop(spike, 0, 0).distance, 10 - 0.123 - 1e-4 * sqrt(log(2)), 1e-6);
}

static void a_container_closes_an_isosurface_unless_open(void **state)
{
    (void)state;
    touch closed = drop("isosurface { function { -y } contained_by { sphere { 0, 2 } } }", 0, 0);
    assert_near(closed.distance, 8, 1e-12);
    assert_normal(closed, 0, 1, 0);
    touch open = drop("isosurface { function { -y } contained_by { sphere { 0, 2 } } open }", 0, 0);
    assert_near(open.distance, 10, 1e-4);
    assert_normal(open, 0, -1, 0);
}

static void a_polygon_has_holes(void **state)
{
    (void)state;
    const char *frame = "polygon { 9, <0, 0>, <3, 0>, <3, 3>, <0, 3>, <0, 0>, <1, 1>, <2, 1>, <1, "
                        "2>, <1, 1> rotate 90*x }";
    assert_true(drop(frame, 0.5, 1.2).found);
    assert_false(drop(frame, 1.2, 1.2).found);
    assert_true(drop(frame, 1.8, 1.8).found);
}

static void an_opaque_face_wins_over_a_clear_one_that_coincides(void **state)
{
    (void)state;
    const char *glass =
        "box { <-9, 0, -9>, 9 pigment { rgbf 0.9 } rotate 1 } plane { y, 0 rotate 1 }";
    for (int i = 0; i < 20; i++)
        assert_true(shoot(glass, ty_vec(0.1 * i, 1, 0), ty_vec(0.3, -1, 0.1 * i)).normal.y > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uv_follows_the_shape_as_it_was_written),
        cmocka_unit_test(a_mesh_blends_its_corners),
        cmocka_unit_test(water_hides_the_low_ground),
        cmocka_unit_test(an_isosurface_needs_no_gradient),
        cmocka_unit_test(a_container_closes_an_isosurface_unless_open),
        cmocka_unit_test(a_polygon_has_holes),
        cmocka_unit_test(an_opaque_face_wins_over_a_clear_one_that_coincides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
