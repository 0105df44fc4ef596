/* A colour and a transparency in one vector register, with the arithmetic operators.
 *
 * The fourth lane holds 1 - alpha, not alpha. For the radiance along a ray, it is how much of the
 * background behind the picture shows through. For a throughput, it is the factor that applies to
 * that. Otherwise it is 0. */
#ifndef TY_BASE_RGBA_H
#define TY_BASE_RGBA_H

#include <stdbool.h>

#include "base/color.h"

typedef float ty_rgba __attribute__((vector_size(4 * sizeof(float))));

enum { TY_TRANSPARENCY = 3 /* The lane that holds the transparency. */ };

static inline ty_rgba ty_rgba_of(const ty_rgb *color)
{
    return (ty_rgba){color->r, color->g, color->b, 0};
}

static inline ty_rgba ty_rgba_all(float level)
{
    return (ty_rgba){level, level, level, 0};
}

static inline ty_rgba ty_rgba_with_transparency(ty_rgba rgba, float transparency)
{
    rgba[TY_TRANSPARENCY] = transparency;
    return rgba;
}

static inline ty_rgb ty_rgba_rgb(ty_rgba rgba)
{
    return ty_rgb_of(rgba[0], rgba[1], rgba[2]);
}

static inline bool ty_rgba_is_black(ty_rgba rgba)
{
    return rgba[0] == 0 && rgba[1] == 0 && rgba[2] == 0;
}

static inline float ty_rgba_peak(ty_rgba rgba)
{
    return ty_rgb_peak(ty_rgba_rgb(rgba));
}

static inline float ty_rgba_grey(ty_rgba rgba)
{
    return ty_rgb_grey(ty_rgba_rgb(rgba));
}

static inline ty_rgba ty_rgba_abs(ty_rgba rgba)
{
    typedef int bits __attribute__((vector_size(sizeof(ty_rgba))));
    return (ty_rgba)((bits)rgba & 0x7fffffff);
}

/* NaN counts as `low`. */
static inline ty_rgba ty_rgba_clamp(ty_rgba rgba, float low, float high)
{
    typedef int bits __attribute__((vector_size(sizeof(ty_rgba))));
    bits over = rgba > high, within = (rgba >= low) & ~over;
    return (ty_rgba)((within & (bits)rgba) | (over & (bits)(high - (ty_rgba){0})) |
                     (~(within | over) & (bits)(low - (ty_rgba){0})));
}

static inline ty_rgba ty_rgba_sqrt(ty_rgba rgba)
{
    return (ty_rgba){__builtin_sqrtf(rgba[0]), __builtin_sqrtf(rgba[1]), __builtin_sqrtf(rgba[2]),
                     __builtin_sqrtf(rgba[3])};
}

static inline ty_rgba ty_rgba_lerp(ty_rgba a, ty_rgba b, float part)
{
    return a + (b - a) * part;
}

/* The L1 norm of all four lanes. */
static inline float ty_rgba_norm(ty_rgba rgba)
{
    return __builtin_fabsf(rgba[0]) + __builtin_fabsf(rgba[1]) + __builtin_fabsf(rgba[2]) +
           __builtin_fabsf(rgba[TY_TRANSPARENCY]);
}

/* Raises the colour to a power. Negative channels count as 0. */
static inline ty_rgba ty_rgba_power(ty_rgba rgba, float exponent)
{
    for (int i = 0; i < 3; i++)
        rgba[i] = rgba[i] > 0 ? __builtin_powf(rgba[i], exponent) : 0;
    return rgba;
}

#endif
