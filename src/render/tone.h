/* A colour and a transparency in one vector register, with the arithmetic operators.
 *
 * For light that comes along a ray, the transparency is how much of whatever lies behind the
 * picture shows through: 1 - alpha. For a tint, it is the part of that which remains. Otherwise it
 * is 0. */
#ifndef TY_RENDER_TONE_H
#define TY_RENDER_TONE_H

#include <stdbool.h>

#include "base/color.h"

typedef float ty_tone __attribute__((vector_size(4 * sizeof(float))));

enum { TY_TONE_CLEAR = 3 /* The transparency's index. */ };

static inline ty_tone ty_tone_of(const ty_rgb *color)
{
    return (ty_tone){color->r, color->g, color->b, 0};
}

static inline ty_tone ty_tone_all(float level)
{
    return (ty_tone){level, level, level, 0};
}

static inline ty_tone ty_tone_with_clear(ty_tone tone, float clear)
{
    tone[TY_TONE_CLEAR] = clear;
    return tone;
}

/* A colour with its grey in the last lane. */
static inline ty_tone ty_tone_with_grey(ty_rgb color)
{
    return ty_tone_with_clear(ty_tone_of(&color), ty_rgb_grey(color));
}

static inline ty_rgb ty_tone_rgb(ty_tone tone)
{
    return ty_rgb_of(tone[0], tone[1], tone[2]);
}

static inline bool ty_tone_is_black(ty_tone tone)
{
    return tone[0] == 0 && tone[1] == 0 && tone[2] == 0;
}

static inline float ty_tone_peak(ty_tone tone)
{
    return ty_rgb_peak(ty_tone_rgb(tone));
}

static inline float ty_tone_grey(ty_tone tone)
{
    return ty_rgb_grey(ty_tone_rgb(tone));
}

/* The sum of the magnitudes of all four. */
static inline float ty_tone_norm(ty_tone tone)
{
    return __builtin_fabsf(tone[0]) + __builtin_fabsf(tone[1]) + __builtin_fabsf(tone[2]) +
           __builtin_fabsf(tone[TY_TONE_CLEAR]);
}

/* Raises the colour to a power. Negative channels count as 0. */
static inline ty_tone ty_tone_power(ty_tone tone, float exponent)
{
    for (int i = 0; i < 3; i++)
        tone[i] = tone[i] > 0 ? __builtin_powf(tone[i], exponent) : 0;
    return tone;
}

#endif
