/* The light of media that the picture's surfaces get from each direction, in the mean over all of
 * them. What glows send straight is left out. With the occlusion about a point, it models that
 * point's irradiance. */
#ifndef TY_RENDER_MULTISCATTER_ENVIRONMENT_H
#define TY_RENDER_MULTISCATTER_ENVIRONMENT_H

#include <stddef.h>

#include "base/vec8.h"

/* Rows have equal areas. */
enum { TY_ENVIRONMENT_ROWS = 12, TY_ENVIRONMENT_COLUMNS = 24 };
enum { TY_ENVIRONMENT_BINS = TY_ENVIRONMENT_ROWS * TY_ENVIRONMENT_COLUMNS };

/* The bins of eight directions. Columns are not quite even in the angle about y: within each
 * quadrant, they are even in |z| / (|x| + |z|). */
TY_INLINE ty_int32x8 ty_environment_bins(ty_vec8 directions)
{
    ty_float8 x = directions.at[0], z = directions.at[2];
    ty_float8 part = z / (ty_float8_abs(x) + ty_float8_abs(z) + 1e-30f);
    ty_float8 quadrants = ty_float8_pick(x < 0, 3 - part, 1 + part);
    ty_float8 rows = ty_float8_clamp((directions.at[1] + 1) * (TY_ENVIRONMENT_ROWS / 2.f), 0,
                                     TY_ENVIRONMENT_ROWS - 1);
    ty_float8 columns =
        ty_float8_clamp(quadrants * (TY_ENVIRONMENT_COLUMNS / 4.f), 0, TY_ENVIRONMENT_COLUMNS - 1);
    return ty_float8_truncate(rows) * TY_ENVIRONMENT_COLUMNS + ty_float8_truncate(columns);
}

/* The radiance for each unit of opacity, along open rays and along others. While it is summed, the
 * last lane holds the opacity, and `arriving` the number of rays. */
typedef struct ty_environment {
    ty_rgba open[TY_ENVIRONMENT_BINS], blocked[TY_ENVIRONMENT_BINS];
    float
        arriving[TY_ENVIRONMENT_BINS]; /* The light along open rays, for each ray of either kind. */
} ty_environment;

/* Adds a ray, along which a walk found this radiance. The others are as in stream/outlook.h. */
static inline void ty_environment_add(ty_environment *sums, int bin, bool is_open, float opacity,
                                      ty_rgba radiance)
{
    (is_open ? sums->open : sums->blocked)[bin] += ty_rgba_with_transparency(radiance, opacity);
    sums->arriving[bin] += 1;
}

/* The means over several such sums, smoothed as far as a bin has few rays. */
ty_environment ty_environment_of(const ty_environment *sums, size_t count);

static inline ty_rgba ty_environment_radiance(const ty_environment *environment, int bin,
                                              bool is_open, float opacity)
{
    return (is_open ? environment->open : environment->blocked)[bin] * opacity;
}

/* A direction, and the part of the sphere that it stands for. */
typedef struct ty_environment_ray {
    ty_vec3 direction;
    float share;
    int bin;
} ty_environment_ray;

/* Stores directions that cover the sphere, and are denser where it is bright. */
void ty_environment_rays(const ty_environment *environment, ty_environment_ray *rays, size_t count);

#endif
