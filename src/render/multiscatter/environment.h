/* The light of media that the picture's surfaces get from each direction, in the mean over all of
 * them. What glows send straight is left out. With the occlusion about a point, it models that
 * point's irradiance. */
#ifndef TY_RENDER_MULTISCATTER_ENVIRONMENT_H
#define TY_RENDER_MULTISCATTER_ENVIRONMENT_H

#include "render/walk/walker.h"

/* The bins have equal areas. */
enum { TY_ENVIRONMENT_ROWS = 12, TY_ENVIRONMENT_COLUMNS = 24 };
enum { TY_ENVIRONMENT_BINS = TY_ENVIRONMENT_ROWS * TY_ENVIRONMENT_COLUMNS };

/* What a ray from a surface has before it. */
typedef struct ty_outlook {
    double distance; /* To an opaque surface; INFINITY if it is open. */
    float opacity;   /* Of the media up to there; 1 if it is open. */
} ty_outlook;

ty_outlook ty_outlook_along(ty_walker *walker, const ty_ray *ray);

/* The radiance for each unit of opacity, along open rays and along others. While it is summed, the
 * last lane holds the opacity, and `arriving` the number of rays. */
typedef struct ty_environment {
    ty_rgba open[TY_ENVIRONMENT_BINS], blocked[TY_ENVIRONMENT_BINS];
    float
        arriving[TY_ENVIRONMENT_BINS]; /* The light along open rays, for each ray of either kind. */
} ty_environment;

/* Adds a ray, along which a walk found this radiance. */
void ty_environment_add(ty_environment *sums, ty_vec3 direction, ty_outlook outlook,
                        ty_rgba radiance);

/* The means over several such sums, smoothed as far as a bin has few rays. */
ty_environment ty_environment_of(const ty_environment *sums, size_t count);

ty_rgba ty_environment_radiance(const ty_environment *environment, ty_vec3 direction,
                                ty_outlook outlook);

/* A direction, and the part of the sphere that it stands for. */
typedef struct ty_environment_ray {
    ty_vec3 direction;
    float share;
} ty_environment_ray;

/* Stores directions that cover the sphere, and are denser where it is bright. */
void ty_environment_rays(const ty_environment *environment, ty_environment_ray *rays, size_t count);

#endif
