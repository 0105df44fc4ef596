#include "render/surface/finish.h"

#include "field/noise.h"

/* Tints a highlight or reflection by the pigment, less so towards a grazing angle. */
static ty_rgba metallic_tint(float metallic, ty_rgba color, float cosine)
{
    if (metallic == 0)
        return ty_rgba_all(1);

    float offset = acosf((float)ty_clamp(cosine, -1, 1)) * (float)(2 / TY_PI) - 1.12f;
    float grazing = (float)ty_clamp(0.014567225f / (offset * offset) - 0.011612903f, 0, 1);
    return ty_rgba_all(1) + (color - ty_rgba_all(1)) * (metallic * (1 - grazing));
}

/* The cosine of the angle between a unit vector and any other, to a power; or 0 where that is below
 * 1e-10, as most of a sharp highlight is. */
static float lobe(ty_vec3 unit, ty_vec3 other, float exponent)
{
    /* The natural logarithm of 1e-10. The test uses log(c^2) <= c^2 - 1. */
    const double negligible = -23;
    double product = ty_dot(unit, other), square = ty_dot(other, other);
    if (product <= 0 || (product * product - square) * exponent < 2 * negligible * square)
        return 0;
    return expf(exponent / 2 * (float)log(product * product / square));
}

/* Fresnel's reflectance of a dielectric, for unpolarised light. */
static float fresnel(double cosine, double ratio)
{
    double square = ratio * ratio + cosine * cosine - 1;
    if (square <= 0)
        return 1;
    double g = sqrt(square), s = (g - cosine) / (g + cosine);
    double p = (cosine * (g + cosine) - 1) / (cosine * (g - cosine) + 1);
    return (float)ty_clamp(0.5 * s * s * (1 + p * p), 0, 1);
}

float ty_layer_fresnel(const ty_layer *layer, double cosine)
{
    return layer->finish->fresnel * fresnel(ty_min(fabs(cosine), 1), layer->index_ratio);
}

ty_rgba ty_layer_highlight(const ty_surface_interaction *interaction, const ty_layer *layer,
                           const ty_vec3 *towards)
{
    const ty_finish *finish = layer->finish;
    float sum = 0;
    if (finish->phong > 0)
        sum += finish->phong * lobe(*towards, ty_mirrored(interaction->direction, layer->normal),
                                    finish->phong_size);
    if (finish->specular > 0)
        sum += finish->specular * lobe(layer->normal, ty_sub(*towards, interaction->direction),
                                       finish->specular_exponent);
    if (sum == 0)
        return ty_rgba_all(0);
    sum *= layer->gloss;
    if (finish->fresnel != 0)
        sum *= ty_layer_fresnel(
            layer, ty_dot(ty_unit(ty_sub(*towards, interaction->direction)), *towards));
    return metallic_tint(finish->metallic, layer->color, (float)ty_dot(layer->normal, *towards)) *
           sum;
}

ty_rgba ty_layer_iridescence(const ty_settings *settings, const ty_surface_interaction *interaction,
                             const ty_layer *layer, const ty_vec3 *towards)
{
    const ty_iridescence *film = &layer->finish->iridescence;
    double thickness = film->thickness;
    if (film->turbulence != 0) {
        ty_turbulence octaves = {.octaves = 5, .lambda = 2, .omega = 0.5f};
        double turbulence =
            ty_turbulence_scalar(&octaves, interaction->contact->point, settings->noise_generator);
        thickness *= 1 + film->turbulence * (2 * turbulence - 1);
    }
    double phase = 2 * TY_PI * thickness *
                   (fabs(ty_dot(layer->normal, *towards)) +
                    fabs(ty_dot(layer->normal, interaction->direction)));
    ty_rgba tint = {0};
    for (int i = 0; i < 3; i++)
        tint[i] = 1 + film->amount * (float)cos(phase / settings->irid_wavelength.at[i]);
    return tint;
}

ty_rgba ty_layer_reflectance(const ty_surface_interaction *interaction, const ty_layer *layer,
                             double ratio)
{
    const ty_reflection *reflection = &layer->finish->reflection;
    float cosine = (float)ty_min(fabs(ty_dot(layer->normal, interaction->direction)), 1);
    float grazing = reflection->fresnel        ? fresnel(cosine, ratio)
                    : reflection->falloff == 1 ? 1 - cosine
                                               : powf(1 - cosine, reflection->falloff);
    ty_rgba low = ty_rgba_of(&reflection->low), high = ty_rgba_of(&reflection->high);
    return (low + (high - low) * grazing) * layer->gloss *
           metallic_tint(reflection->metallic, layer->color, cosine);
}
