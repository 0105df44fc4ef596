#include "image/tone_map.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "base/rgba.h"
#include "base/vector.h"

/* Every curve is level long before this much light. */
static const float brightest = 1e9f;

/* A pixel's light over its alpha, beyond which it counts as a glow. Flames start at about the
 * first. Where no medium emits, only light whose alpha is less than one step of 8 bits does. */
static const float glow_with_emission = 4, glow_without_emission = 256;

/* A curve for each channel, between two changes of primaries. */
typedef struct tone_operator {
    const char *name;
    float inward[3][3];
    ty_rgba (*curve)(ty_rgba light);
    float outward[3][3];
    float power; /* From the result to light. */
} tone_operator;

/* Troy Sobotka's AgX, as Benjamin Wrensch fitted it ("Minimal AgX implementation", 2023). */
static ty_rgba agx(ty_rgba light)
{
    const float darkest_stop = -12.47393f, brightest_stop = 4.026069f;
    ty_rgba stops = {log2f(light[0]), log2f(light[1]), log2f(light[2])};
    ty_rgba x = ty_rgba_clamp((stops - darkest_stop) / (brightest_stop - darkest_stop), 0, 1);

    return (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x -
           0.00232f;
}

/* Stephen Hill's fit of the ACES 1 transform for sRGB displays, brightened so that a middle grey
 * stays about where it was. */
static ty_rgba aces(ty_rgba light)
{
    ty_rgba x = light / 0.6f;
    return (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f);
}

/* Reinhard and others, "Photographic tone reproduction for digital images", 2002, equation 3. */
static ty_rgba reinhard(ty_rgba light)
{
    return light / (1 + light);
}

/* A logistic curve over the stops, which leaves a middle grey about where it was. */
static ty_rgba landscape(ty_rgba light)
{
    ty_rgba x = light * ty_rgba_sqrt(ty_rgba_sqrt(light));
    return x / (x + 0.45f);
}

static const tone_operator tone_operators[] = {
    [TY_TONE_MAP_NONE] = {.name = "none"},
    [TY_TONE_MAP_AGX] = {"agx",
                         {{0.8424791f, 0.0784336f, 0.0792237f},
                          {0.0423282f, 0.8784686f, 0.0791661f},
                          {0.0423757f, 0.0784336f, 0.8791430f}},
                         agx,
                         {{1.1968790f, -0.0980209f, -0.0990297f},
                          {-0.0528969f, 1.1519031f, -0.0989612f},
                          {-0.0529716f, -0.0980435f, 1.1510737f}},
                         2.2f},
    [TY_TONE_MAP_ACES] = {"aces",
                          {{0.59719f, 0.35458f, 0.04823f},
                           {0.07600f, 0.90834f, 0.01566f},
                           {0.02840f, 0.13383f, 0.83777f}},
                          aces,
                          {{1.60475f, -0.53108f, -0.07367f},
                           {-0.10208f, 1.10813f, -0.00605f},
                           {-0.00327f, -0.07276f, 1.07602f}},
                          1},
    [TY_TONE_MAP_REINHARD] = {"reinhard",
                              {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                              reinhard,
                              {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                              1},
    [TY_TONE_MAP_LANDSCAPE] =
        {"landscape",
         {{0.80f, 0.16f, 0.04f}, {0.06f, 0.90f, 0.04f}, {0.04f, 0.12f, 0.84f}},
         landscape,
         {{1.42f, -0.35f, -0.07f}, {-0.13f, 1.19f, -0.06f}, {-0.08f, -0.27f, 1.35f}},
         1},
};

bool ty_tone_map_find(const char *name, ty_tone_map *map)
{
    for (*map = TY_TONE_MAP_NONE; *map < TY_TONE_MAP_COUNT; ++*map)
        if (strcasecmp(name, tone_operators[*map].name) == 0)
            return true;
    return false;
}

/* The columns of a change of primaries. */
typedef struct primaries {
    ty_rgba red, green, blue;
} primaries;

static primaries primaries_of(const float rows[3][3])
{
    return (primaries){{rows[0][0], rows[1][0], rows[2][0]},
                       {rows[0][1], rows[1][1], rows[2][1]},
                       {rows[0][2], rows[1][2], rows[2][2]}};
}

static ty_rgba mix(const primaries *own, ty_rgba color)
{
    return own->red * color[0] + own->green * color[1] + own->blue * color[2];
}

static void convert(double (*change)(ty_transfer, double), ty_transfer curve, ty_rgba *colors,
                    size_t count)
{
    for (size_t i = 0; i < count && !ty_transfer_is_linear(curve); i++)
        for (int c = 0; c < 3; c++)
            colors[i][c] = (float)change(curve, colors[i][c]);
}

void ty_tone_map_colors(ty_tone_map map, ty_transfer curve, ty_rgba *colors, size_t count)
{
    if (map == TY_TONE_MAP_NONE)
        return;
    const tone_operator *own = &tone_operators[map];
    primaries inward = primaries_of(own->inward), outward = primaries_of(own->outward);
    convert(ty_transfer_decode, curve, colors, count);
    for (size_t i = 0; i < count; i++)
        colors[i] = own->curve(mix(&inward, ty_rgba_clamp(colors[i], 0, brightest)));
    for (size_t i = 0; i < count; i++)
        colors[i] = ty_rgba_clamp(mix(&outward, colors[i]), 0, 1);
    convert(ty_transfer_decode, ty_transfer_power(own->power), colors, count);
    convert(ty_transfer_encode, curve, colors, count);
}

ty_rgb ty_tone_map_apply(ty_tone_map map, ty_transfer curve, ty_rgb color)
{
    ty_rgba own = ty_rgba_of(&color);
    ty_tone_map_colors(map, curve, &own, 1);
    return ty_rgba_rgb(own);
}

static float brightest_channel(ty_rgb color)
{
    return fmaxf(color.r, fmaxf(color.g, color.b));
}

/* Divided by its small alpha, a flame would turn white and all but vanish. So over one stop a glow
 * comes to be mapped as it looks over black, and gets the alpha that this colour needs. */
ty_pixel ty_tone_map_pixel(ty_display display, ty_transfer curve, ty_pixel pixel)
{
    ty_tone_map map = display.tone_map;
    if (map == TY_TONE_MAP_NONE || pixel.alpha >= 1)
        return (ty_pixel){ty_tone_map_apply(map, curve, pixel.rgb), pixel.alpha};
    float alpha = fmaxf(pixel.alpha, FLT_MIN);
    ty_rgb straight = ty_rgb_scale(pixel.rgb, 1 / alpha);
    double onset = display.media_emit ? glow_with_emission : glow_without_emission;
    float glow =
        (float)fmin(fmax(ty_transfer_decode(curve, brightest_channel(straight)) / onset - 1, 0), 1);
    ty_rgb shown =
        ty_rgb_add(ty_rgb_scale(ty_tone_map_apply(map, curve, straight), (1 - glow) * alpha),
                   ty_rgb_scale(ty_tone_map_apply(map, curve, pixel.rgb), glow));
    return (ty_pixel){shown, fmaxf(alpha, brightest_channel(shown))};
}
