/* Renders scenes from text, for tests. */
#ifndef TY_TESTS_RENDER_FIXTURE_H
#define TY_TESTS_RENDER_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "parser/parser.h"
#include "render/render.h"
#include "render/scene/prepare.h"

/* Scenes start with a narrow camera at -10 z that looks along z, and with no ambient light. */
typedef struct fixture {
    ty_error_context errors;
    ty_arena arena;
    ty_parsed parsed;
    ty_render_options options; /* One pixel, on one thread. */
    ty_stats stats;
    ty_pixel *pixels;
} fixture;

void fixture_open(fixture *self, const char *text);
void fixture_close(fixture *self);

/* Returns the whole picture; what lies outside the options' region is zero. */
const ty_pixel *fixture_render(fixture *self);

const ty_render_scene *fixture_prepare(fixture *self);

/* The one pixel of a scene. */
ty_rgb color_of(const char *text);

#define assert_near(value, expected, tolerance) assert_true(is_near(value, expected, tolerance))
#define assert_rgb(color, r, g, b) assert_true(is_near_rgb(color, r, g, b))
#define assert_grey(color, level) assert_rgb(color, level, level, level)

/* Both print the difference if there is one. Colours must agree to 1e-4. */
bool is_near(double value, double expected, double tolerance);
bool is_near_rgb(ty_rgb color, double r, double g, double b);

#endif
