/* Colours in single precision, as POV-Ray keeps them. */
#ifndef TY_BASE_COLOR_H
#define TY_BASE_COLOR_H

typedef union ty_rgb {
    struct {
        float r, g, b;
    };
    float at[3];
} ty_rgb;

/* A pigment's colour. */
typedef union ty_color {
    struct {
        ty_rgb rgb;
        float filter, transmit;
    };
    float at[5];
} ty_color;

static inline ty_rgb ty_rgb_of(float r, float g, float b)
{
    return (ty_rgb){.r = r, .g = g, .b = b};
}

static inline ty_rgb ty_rgb_all(float value)
{
    return ty_rgb_of(value, value, value);
}

static inline ty_rgb ty_rgb_add(ty_rgb a, ty_rgb b)
{
    return ty_rgb_of(a.r + b.r, a.g + b.g, a.b + b.b);
}

static inline ty_rgb ty_rgb_sub(ty_rgb a, ty_rgb b)
{
    return ty_rgb_of(a.r - b.r, a.g - b.g, a.b - b.b);
}

static inline ty_rgb ty_rgb_mul(ty_rgb a, ty_rgb b)
{
    return ty_rgb_of(a.r * b.r, a.g * b.g, a.b * b.b);
}

static inline ty_rgb ty_rgb_scale(ty_rgb a, float k)
{
    return ty_rgb_of(a.r * k, a.g * k, a.b * k);
}

/* a + k b */
static inline ty_rgb ty_rgb_step(ty_rgb a, ty_rgb b, float k)
{
    return ty_rgb_add(a, ty_rgb_scale(b, k));
}

/* The largest magnitude of a channel. */
static inline float ty_rgb_peak(ty_rgb a)
{
    float r = __builtin_fabsf(a.r), g = __builtin_fabsf(a.g), b = __builtin_fabsf(a.b);
    float peak = r > g ? r : g;
    return peak > b ? peak : b;
}

/* POV-Ray's weights, which are not quite those of any standard. */
static inline float ty_rgb_grey(ty_rgb a)
{
    return 0.297f * a.r + 0.589f * a.g + 0.114f * a.b;
}

#endif
