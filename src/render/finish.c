#include "render/finish.h"

#include "field/noise.h"

/* Tints a highlight or reflection by the pigment, less so towards a grazing angle. */
static ty_rgb metallic_tint(float metallic, ty_rgb color, float cosine)
{
    float offset = acosf((float)ty_clamp(cosine, -1, 1)) * (float)(2 / TY_PI) - 1.12f;
    float grazing = (float)ty_clamp(0.014567225f / (offset * offset) - 0.011612903f, 0, 1);
    return ty_rgb_step(ty_rgb_all(1), ty_rgb_sub(color, ty_rgb_all(1)), metallic * (1 - grazing));
}

/* cosine^exponent, or 0 where that is below 1e-10, as most of a sharp highlight is. */
static float lobe(double cosine, float exponent)
{
    const double negligible = -23; /* It bounds the logarithm, since log(c) <= c - 1. */
    if (cosine <= 0 || (cosine - 1) * exponent < negligible)
        return 0;
    return (float)pow(cosine, exponent);
}

static float highlight(const ty_layer *layer, ty_vec3 direction, ty_vec3 towards)
{
    const ty_finish *finish = layer->finish;
    float sum = 0;
    if (finish->phong > 0)
        sum += finish->phong *
               lobe(ty_dot(ty_mirrored(direction, layer->normal), towards), finish->phong_size);
    if (finish->specular > 0)
        sum += finish->specular * lobe(ty_dot(ty_unit(ty_sub(towards, direction)), layer->normal),
                                       finish->specular_exponent);
    return sum;
}

ty_rgb ty_layer_iridescence(const ty_settings *settings, const ty_spot *spot, const ty_layer *layer,
                            ty_vec3 towards)
{
    const ty_iridescence *film = &layer->finish->iridescence;
    double thickness = film->thickness;
    if (film->turbulence != 0) {
        ty_turbulence octaves = {.octaves = 5, .lambda = 2, .omega = 0.5f};
        double stir =
            ty_turbulence_scalar(&octaves, spot->contact.point, settings->noise_generator);
        thickness *= 1 + film->turbulence * (2 * stir - 1);
    }
    double phase =
        2 * TY_PI * thickness *
        (fabs(ty_dot(layer->normal, towards)) + fabs(ty_dot(layer->normal, spot->direction)));
    ty_rgb tint;
    for (int i = 0; i < 3; i++)
        tint.at[i] = 1 + film->amount * (float)cos(phase / settings->irid_wavelength.at[i]);
    return tint;
}

ty_rgb ty_layer_response(ty_tracer *tracer, const ty_spot *spot, const ty_layer *layer,
                         const ty_lamp *lamp, ty_vec3 towards)
{
    const ty_finish *finish = layer->finish;
    float cosine = (float)ty_dot(layer->normal, towards);
    bool behind = cosine <= 0 && !(spot->hit.leaf->label.flags & TY_OBJECT_DOUBLE_ILLUMINATE);
    if (behind && finish->diffuse_back == 0)
        return ty_rgb_all(0);

    float slant = finish->brilliance == 1 ? fabsf(cosine) : powf(fabsf(cosine), finish->brilliance);
    float diffuse = layer->opacity * (behind ? finish->diffuse_back : finish->diffuse) * slant;
    if (finish->crand > 0)
        diffuse -= finish->crand * (float)ty_rng_unit(&tracer->rng);
    ty_rgb response = ty_rgb_scale(layer->color, diffuse);

    bool shines = !behind && lamp->light.kind != TY_LIGHT_SHADOWLESS;
    float gloss = shines ? highlight(layer, spot->direction, towards) : 0;
    if (gloss > 0)
        response = ty_rgb_step(response,
                               finish->metallic != 0
                                   ? metallic_tint(finish->metallic, layer->color, cosine)
                                   : ty_rgb_all(1),
                               gloss);
    if (finish->iridescence.amount > 0)
        response =
            ty_rgb_mul(response, ty_layer_iridescence(tracer->settings, spot, layer, towards));
    return ty_rgb_mul(response, layer->seen);
}

/* The reflectance of unpolarised light. */
static float fresnel(double cosine, double ratio)
{
    double square = ratio * ratio + cosine * cosine - 1;
    if (square <= 0)
        return 1;
    double g = sqrt(square), s = (g - cosine) / (g + cosine);
    double p = (cosine * (g + cosine) - 1) / (cosine * (g - cosine) + 1);
    return (float)ty_clamp(0.5 * s * s * (1 + p * p), 0, 1);
}

ty_rgb ty_layer_reflectance(const ty_spot *spot, const ty_layer *layer, double ratio)
{
    const ty_reflection *reflection = &layer->finish->reflection;
    float cosine = (float)ty_min(fabs(ty_dot(layer->normal, spot->direction)), 1);
    float grazing = reflection->fresnel        ? fresnel(cosine, ratio)
                    : reflection->falloff == 1 ? 1 - cosine
                                               : powf(1 - cosine, reflection->falloff);
    ty_rgb reflectance =
        ty_rgb_step(reflection->low, ty_rgb_sub(reflection->high, reflection->low), grazing);
    if (reflection->metallic == 0)
        return reflectance;
    return ty_rgb_mul(reflectance, metallic_tint(reflection->metallic, layer->color, cosine));
}
