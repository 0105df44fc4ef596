/* The phase function of a medium that has been scaled: even over a cone about the forward
 * direction, and lower over the rest of the sphere. It keeps both of the first two moments of the
 * scattering, sigma_s (1 - g1) and sigma_s (1 - g2). Having no peak, it adds little noise. */
#ifndef TY_RENDER_WALK_WIDE_LOBE_H
#define TY_RENDER_WALK_WIDE_LOBE_H

typedef struct ty_wide_lobe {
    float even; /* The part that is spread over the whole sphere. */
    float cone; /* 1 - cos of the cone's half angle. */
} ty_wide_lobe;

/* The greatest 1 - g1 that a lobe can have, if (1 - g2) / (1 - g1) is `ratio`. */
static inline float ty_wide_lobe_widest(float ratio)
{
    return (3 - ratio) / 2;
}

/* `width` is its 1 - g1. */
static inline ty_wide_lobe ty_wide_lobe_of(float width, float ratio)
{
    float excess = width * (ratio - 1);
    float in_cone = excess * (1 - width) / (2 * (1 - width) - excess);
    float even = width - in_cone;
    return (ty_wide_lobe){even, 2 * in_cone / (1 - even)};
}

/* Its mean over the sphere is 1. */
static inline float ty_wide_lobe_at(ty_wide_lobe lobe, double mu)
{
    return lobe.even + (1 - mu <= lobe.cone ? 2 * (1 - lobe.even) / lobe.cone : 0);
}

/* The cosine at a quantile, counted from the front. */
static inline float ty_wide_lobe_cosine(ty_wide_lobe lobe, float unit)
{
    float front = 1 - lobe.even + lobe.even * lobe.cone / 2;
    return unit < front || lobe.even <= 0 ? 1 - lobe.cone * unit / front
                                          : 2 * (1 - unit) / lobe.even - 1;
}

#endif
