/* The light that comes to a surface straight from glowing media. This model follows their shape and
 * the shadows of solids, and leaves the dimming by other media to the measured ratio. */
#ifndef TY_RENDER_MULTISCATTER_GLOW_LIGHT_H
#define TY_RENDER_MULTISCATTER_GLOW_LIGHT_H

#include "render/walk/walker.h"

/* The radiance along a ray, up to `reach`, of one glow; or of all if `glow` is NULL. */
ty_rgba ty_glow_radiance(ty_walker *walker, const ty_glow *glow, const ty_ray *ray, double reach);

/* Spreads rays over the glows about a point, in proportion to the light that each could cast. */
typedef struct ty_glow_rays {
    const ty_volumes *volumes;
    ty_vec3 point;
    size_t count;
    double total;        /* Of that light. */
    const ty_glow *glow; /* That of the last ray. */
    double before;       /* The light of the glows before it. */
} ty_glow_rays;

typedef struct ty_glow_ray {
    ty_vec3 direction;
    float share;     /* The part of the sphere that it stands for. */
    double distance; /* To the glow's centre, and at least its radius. */
} ty_glow_ray;

/* Its `count` is 0 if nothing glows. */
ty_glow_rays ty_glow_rays_from(const ty_volumes *volumes, ty_vec3 point, size_t count);

/* `index` must rise from call to call. */
ty_glow_ray ty_glow_rays_at(ty_glow_rays *rays, size_t index);

#endif
