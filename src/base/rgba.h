/* A colour and a transparency in one vector register, with the arithmetic operators.
 *
 * For light that comes along a ray, the transparency is how much of whatever lies behind the
 * picture shows through: 1 - alpha. For a tint, it is the part of that which remains. Otherwise it
 * is 0. */
#ifndef TY_BASE_RGBA_H
#define TY_BASE_RGBA_H

#include <stdbool.h>

#include "base/color.h"

typedef float ty_rgba __attribute__((vector_size(4 * sizeof(float))));

enum { TY_TRANSPARENCY = 3 /* The transparency's index. */ };

static inline ty_rgba ty_rgba_of(const ty_rgb *color)
{
    return (ty_rgba){color->r, color->g, color->b, 0};
}

static inline ty_rgba ty_rgba_all(float level)
{
    return (ty_rgba){level, level, level, 0};
}

static inline ty_rgba ty_rgba_with_transparency(ty_rgba tone, float clear)
{
    tone[TY_TRANSPARENCY] = clear;
    return tone;
}

/* A colour with its grey in the last lane. */
static inline ty_rgba ty_rgba_with_grey(ty_rgb color)
{
    return ty_rgba_with_transparency(ty_rgba_of(&color), ty_rgb_grey(color));
}

static inline ty_rgb ty_rgba_rgb(ty_rgba tone)
{
    return ty_rgb_of(tone[0], tone[1], tone[2]);
}

static inline bool ty_rgba_is_black(ty_rgba tone)
{
    return tone[0] == 0 && tone[1] == 0 && tone[2] == 0;
}

static inline float ty_rgba_peak(ty_rgba tone)
{
    return ty_rgb_peak(ty_rgba_rgb(tone));
}

static inline float ty_rgba_grey(ty_rgba tone)
{
    return ty_rgb_grey(ty_rgba_rgb(tone));
}

/* The sum of the magnitudes of all four. */
static inline float ty_rgba_norm(ty_rgba tone)
{
    return __builtin_fabsf(tone[0]) + __builtin_fabsf(tone[1]) + __builtin_fabsf(tone[2]) +
           __builtin_fabsf(tone[TY_TRANSPARENCY]);
}

/* Raises the colour to a power. Negative channels count as 0. */
static inline ty_rgba ty_rgba_power(ty_rgba tone, float exponent)
{
    for (int i = 0; i < 3; i++)
        tone[i] = tone[i] > 0 ? __builtin_powf(tone[i], exponent) : 0;
    return tone;
}

#endif
