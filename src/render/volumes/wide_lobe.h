/* The phase function of a medium that has been scaled: even over a cone about the forward
 * direction, and lower over the rest of the sphere. It keeps both of the first two moments of the
 * scattering, sigma_s (1 - g1) and sigma_s (1 - g2). Having no peak, it adds little noise. */
#ifndef TY_RENDER_VOLUMES_WIDE_LOBE_H
#define TY_RENDER_VOLUMES_WIDE_LOBE_H

#include "base/float8.h"

/* One for each lane. */
typedef struct ty_wide_lobe {
    ty_float8 even; /* The part that is spread over the whole sphere. */
    ty_float8 cone; /* 1 - cos of the cone's half angle. */
} ty_wide_lobe;

/* The greatest 1 - g1 that a lobe can have, if (1 - g2) / (1 - g1) is `ratio`. */
static inline float ty_wide_lobe_widest(float ratio)
{
    return (3 - ratio) / 2;
}

/* `width` is its 1 - g1. */
TY_INLINE ty_wide_lobe ty_wide_lobe_of(ty_float8 width, float ratio)
{
    ty_float8 excess = width * (ratio - 1);
    ty_float8 in_cone = excess * (1 - width) / (2 * (1 - width) - excess), even = width - in_cone;
    return (ty_wide_lobe){even, 2 * in_cone / (1 - even)};
}

/* Its mean over the sphere is 1. */
TY_INLINE ty_float8 ty_wide_lobe_at(ty_wide_lobe lobe, ty_float8 mu)
{
    return lobe.even + ty_float8_keep(1 - mu <= lobe.cone, 2 * (1 - lobe.even) / lobe.cone);
}

/* The cosine at a quantile, counted from the front. */
TY_INLINE ty_float8 ty_wide_lobe_cosine(ty_wide_lobe lobe, ty_float8 unit)
{
    ty_float8 front = 1 - lobe.even + lobe.even * lobe.cone / 2;
    return ty_float8_pick((unit < front) | (lobe.even <= 0), 1 - lobe.cone * unit / front,
                          2 * (1 - unit) / lobe.even - 1);
}

#endif
