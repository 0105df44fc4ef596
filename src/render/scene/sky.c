#include "render/scene/sky.h"

#include "render/scene/material.h"

struct ty_sky {
    const ty_field **layers; /* The top one first. */
    size_t count;
    ty_rgba emission;
    ty_color background;
    ty_rgba opaque_background; /* The background's colour, taken as opaque. */
    bool legacy;
};

/* The radiance and transmittance of some layers together. */
typedef struct composite {
    ty_rgba light, transmittance;
} composite;

const ty_sky *ty_sky_prepare(ty_arena *arena, const ty_render_scene *scene)
{
    const ty_scene *graph = scene->graph;
    const ty_sky_sphere *sphere = &graph->sky_sphere;
    ty_sky sky = {.layers = TY_NEW_ARRAY(arena, const ty_field *, sphere->pigment_count),
                  .count = sphere->pigment_count,
                  .emission = ty_rgba_of(&sphere->emission),
                  .background = graph->background,
                  .legacy = graph->settings.legacy_sky};
    bool is_whole = sky.legacy || scene->options.alpha;
    sky.opaque_background =
        ty_rgba_of(&sky.background.rgb) * (is_whole ? 1 : 1 - sky.background.transmit);
    for (size_t i = 0; i < sky.count; i++)
        sky.layers[i] = ty_field_of_pigment(scene->compiler, sphere->pigments[sky.count - 1 - i],
                                            sphere->transform);
    return TY_CLONE(arena, &sky);
}

float ty_sky_max_radiance(const ty_scene *graph)
{
    const ty_sky_sphere *sphere = &graph->sky_sphere;
    float max_radiance = ty_rgb_peak(graph->background.rgb);
    for (size_t i = 0; i < sphere->pigment_count; i++)
        max_radiance = fmaxf(max_radiance, ty_pigment_gamut(sphere->pigments[i]).peak *
                                               ty_rgb_peak(sphere->emission));
    return max_radiance;
}

static ty_rgba light_of(const ty_color *color)
{
    return ty_rgba_of(&color->rgb) * (1 - color->filter - color->transmit);
}

static composite put_under(composite above, const ty_color *color)
{
    return (composite){above.light + above.transmittance * light_of(color),
                       above.transmittance * ty_color_transmittance(color)};
}

static composite sphere_at(const ty_sky *sky, const ty_vec3 *direction)
{
    composite layers = {.transmittance = ty_rgba_all(1)};
    for (size_t i = 0; i < sky->count && !ty_rgba_is_black(layers.transmittance); i++) {
        ty_color color = ty_field_color(sky->layers[i], &(ty_eval_point){.point = *direction});
        layers = put_under(layers, &color);
    }
    return (composite){layers.light * sky->emission, layers.transmittance};
}

/* Before version 3.7, POV-Ray multiplied the layers' colour, filter and transmit separately. */
static composite legacy_sphere_at(const ty_sky *sky, const ty_vec3 *direction)
{
    ty_rgba light = {0};
    ty_color product = {.rgb = ty_rgb_all(1), .filter = 1, .transmit = 1};
    float weight = 1;
    for (size_t i = 0; i < sky->count && weight != 0; i++) {
        ty_color color = ty_field_color(sky->layers[i], &(ty_eval_point){.point = *direction});
        light += light_of(&color) * weight;
        for (size_t k = 0; k < TY_COUNT(color.at); k++)
            product.at[k] *= color.at[k];
        weight = fabsf(product.filter) + fabsf(product.transmit);
    }
    return (composite){light * sky->emission, ty_color_transmittance(&product)};
}

ty_rgba ty_sky_radiance(const ty_sky *sky, const ty_vec3 *direction)
{
    if (sky->count == 0)
        return sky->opaque_background;
    composite sphere = sky->legacy ? legacy_sphere_at(sky, direction) : sphere_at(sky, direction);
    return sphere.light + sphere.transmittance * sky->opaque_background;
}

ty_rgba ty_sky_with_alpha(const ty_sky *sky, const ty_vec3 *direction)
{
    if (sky->legacy)
        return ty_rgba_with_transparency(ty_rgba_all(0), 1);
    composite all = put_under(sphere_at(sky, direction), &sky->background);
    return ty_rgba_with_transparency(all.light, fminf(1, fabsf(ty_rgba_grey(all.transmittance))));
}

bool ty_sky_is_plain(const ty_sky *sky, ty_plain_sky *plain)
{
    *plain = (ty_plain_sky){sky->count > 0 ? sky->layers[0] : NULL, sky->emission,
                            sky->opaque_background};
    return sky->count <= 1;
}

ty_rgba ty_plain_sky_radiance(const ty_sky *sky, const ty_color *pigment)
{
    return light_of(pigment) * sky->emission +
           ty_color_transmittance(pigment) * sky->opaque_background;
}
