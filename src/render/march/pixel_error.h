/* What an error in linear radiance counts for in a stored pixel, which has about the sRGB curve. */
#ifndef TY_RENDER_MARCH_PIXEL_ERROR_H
#define TY_RENDER_MARCH_PIXEL_ERROR_H

#include "base/float8.h"
#include "base/rgba.h"
#include "render/scene/segment.h"

/* The curve is taken to be the square root of the value plus this, which gives it sRGB's toe. */
#define TY_CURVE_TOE 0.004f

/* The slope of the curve at a linear value. */
TY_INLINE ty_float8 ty_sensitivity(ty_float8 value)
{
    return 0.5f / ty_float8_sqrt(ty_float8_abs(value) + TY_CURVE_TOE);
}

/* Whether an error at a linear value counts for less than `limit`. */
static inline bool ty_is_unnoticed(float error, float value, float limit)
{
    return error * error <= 4 * limit * limit * (fabsf(value) + TY_CURVE_TOE);
}

/* The same for all three channels. */
static inline bool ty_color_is_unnoticed(ty_rgba error, ty_rgba value, ty_rgba limit)
{
    ty_rgba spare = 4 * limit * limit * (ty_rgba_abs(value) + TY_CURVE_TOE) - error * error;
    return (spare[0] >= 0) & (spare[1] >= 0) & (spare[2] >= 0);
}

/* About the most that a stored pixel would differ between the two. */
static inline float ty_pixel_change(const ty_segment_radiance *a, const ty_segment_radiance *b)
{
    ty_float8 first = {a->radiance.r, a->radiance.g, a->radiance.b};
    ty_float8 second = {b->radiance.r, b->radiance.g, b->radiance.b};
    ty_float8 change = ty_float8_abs(second - first) * ty_sensitivity((first + second) / 2);
    double attenuation = ty_rgb_peak(ty_rgb_sub(a->transmittance, b->transmittance));
    return (float)ty_max(ty_max(change[0], change[1]), ty_max(change[2], attenuation / 2));
}

#endif
