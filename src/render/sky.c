#include "render/sky.h"

#include "render/paint.h"

struct ty_sky {
    const ty_field **layers; /* The top one first. */
    size_t count;
    ty_tone emission;
    ty_color background;
    ty_tone backdrop; /* The background where nothing shows through it. */
    bool legacy;
};

/* The light of some layers, and what they let through. */
typedef struct stack {
    ty_tone light, passed;
} stack;

const ty_sky *ty_sky_prepare(ty_arena *arena, const ty_stage *stage)
{
    const ty_scene *scene = stage->scene;
    const ty_sky_sphere *sphere = &scene->sky_sphere;
    ty_sky sky = {.layers = TY_NEW_ARRAY(arena, const ty_field *, sphere->pigment_count),
                  .count = sphere->pigment_count,
                  .emission = ty_tone_of(&sphere->emission),
                  .background = scene->background,
                  .legacy = scene->settings.legacy_sky};
    bool is_whole = sky.legacy || stage->options.alpha;
    sky.backdrop = ty_tone_of(&sky.background.rgb) * (is_whole ? 1 : 1 - sky.background.transmit);
    for (size_t i = 0; i < sky.count; i++)
        sky.layers[i] = ty_field_of_pigment(stage->compiler, sphere->pigments[sky.count - 1 - i],
                                            sphere->transform);
    return TY_CLONE(arena, &sky);
}

float ty_sky_glare(const ty_scene *scene)
{
    const ty_sky_sphere *sphere = &scene->sky_sphere;
    float glare = ty_rgb_peak(scene->background.rgb);
    for (size_t i = 0; i < sphere->pigment_count; i++)
        glare = fmaxf(glare,
                      ty_pigment_gamut(sphere->pigments[i]).peak * ty_rgb_peak(sphere->emission));
    return glare;
}

static ty_tone light_of(const ty_color *color)
{
    return ty_tone_of(&color->rgb) * (1 - color->filter - color->transmit);
}

static stack put_under(stack above, const ty_color *color)
{
    return (stack){above.light + above.passed * light_of(color),
                   above.passed * ty_color_passes(color)};
}

static stack sphere_at(const ty_sky *sky, const ty_vec3 *direction)
{
    stack layers = {.passed = ty_tone_all(1)};
    for (size_t i = 0; i < sky->count && !ty_tone_is_black(layers.passed); i++) {
        ty_color color = ty_field_color(sky->layers[i], &(ty_site){.point = *direction});
        layers = put_under(layers, &color);
    }
    return (stack){layers.light * sky->emission, layers.passed};
}

/* Before version 3.7, colour, filter and transmit were each multiplied through on their own. */
static stack legacy_sphere_at(const ty_sky *sky, const ty_vec3 *direction)
{
    ty_tone light = {0};
    ty_color product = {.rgb = ty_rgb_all(1), .filter = 1, .transmit = 1};
    float weight = 1;
    for (size_t i = 0; i < sky->count && weight != 0; i++) {
        ty_color color = ty_field_color(sky->layers[i], &(ty_site){.point = *direction});
        light += light_of(&color) * weight;
        for (size_t k = 0; k < TY_COUNT(color.at); k++)
            product.at[k] *= color.at[k];
        weight = fabsf(product.filter) + fabsf(product.transmit);
    }
    return (stack){light * sky->emission, ty_color_passes(&product)};
}

ty_tone ty_sky_tone(const ty_sky *sky, const ty_vec3 *direction)
{
    if (sky->count == 0)
        return sky->backdrop;
    stack sphere = sky->legacy ? legacy_sphere_at(sky, direction) : sphere_at(sky, direction);
    return sphere.light + sphere.passed * sky->backdrop;
}

ty_tone ty_sky_with_alpha(const ty_sky *sky, const ty_vec3 *direction)
{
    if (sky->legacy)
        return ty_tone_with_clear(ty_tone_all(0), 1);
    stack all = put_under(sphere_at(sky, direction), &sky->background);
    return ty_tone_with_clear(all.light, fminf(1, fabsf(ty_tone_grey(all.passed))));
}
