#include "fixture.h"

#include <string.h>

void fixture_open(fixture *self, const char *text)
{
    *self = (fixture){.arena.errors = &self->errors,
                      .options = ty_render_defaults(),
                      .stats.arena = &self->arena};
    self->options.width = self->options.height = 1;
    self->options.threads = 1;
    const char *whole = ty_arena_format(
        &self->arena,
        "#version 3.7; global_settings { assumed_gamma 1 }\n"
        "camera { location -10*z right x up y } #default { finish { ambient 0 diffuse 1 } }\n"
        "#macro Glow(C) pigment { rgb C } finish { emission 1 diffuse 0 } #end\n%s\n",
        text);
    self->parsed = ty_parse(&(ty_parse_options){
        .files.scene_path = "test.pov", .text = whole, .text_size = strlen(whole)});
    if (!self->parsed.scene)
        fail_msg("%s", self->parsed.error);
}

void fixture_close(fixture *self)
{
    ty_arena_free(&self->arena);
    ty_parsed_free(&self->parsed);
}

static void keep_tile(void *context, const ty_film_tile *tile, ty_worker *worker)
{
    ty_rect area = tile->area;
    const ty_pixel *pixels = tile->pixels;
    (void)worker;
    fixture *self = context;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            self->pixels[y * self->options.width + x] = *pixels++;
}

const ty_pixel *fixture_render(fixture *self)
{
    size_t count = (size_t)self->options.width * (size_t)self->options.height;
    self->pixels = TY_NEW_ARRAY(&self->arena, ty_pixel, count);
    ty_render(&self->arena, self->parsed.scene, &self->options,
              &(ty_film){.take = keep_tile, .context = self}, &self->stats);
    return self->pixels;
}

const ty_render_scene *fixture_prepare(fixture *self)
{
    return ty_render_scene_prepare(&self->arena, self->parsed.scene, &self->options, &self->stats);
}

ty_rgb color_of(const char *text)
{
    fixture self;
    fixture_open(&self, text);
    ty_rgb color = fixture_render(&self)->rgb;
    fixture_close(&self);
    return color;
}

bool is_near(double value, double expected, double tolerance)
{
    if (fabs(value - expected) <= tolerance)
        return true;
    print_error("%.9g is not %.9g\n", value, expected);
    return false;
}

bool is_near_rgb(ty_rgb color, double r, double g, double b)
{
    const double tolerance = 1e-4;
    return is_near(color.r, r, tolerance) && is_near(color.g, g, tolerance) &&
           is_near(color.b, b, tolerance);
}
