/* The tolerances of geometry. Each is relative to the size of the numbers that it guards. */
#ifndef TY_GEOMETRY_TOLERANCE_H
#define TY_GEOMETRY_TOLERANCE_H

#include "base/box.h"

/* Bounds the rounding error of a position after a transform and an intersection. */
#define TY_ROUNDING 0x1p-44

/* Faces nearer to each other than this along a ray coincide. It allows for a slanting ray. */
#define TY_COINCIDENT 0x1p-40

/* A transform that is this near to keeping angles is taken to keep them. */
#define TY_SIMILAR 0x1p-48

/* Directions whose sine is below this span no plane that can be trusted. */
#define TY_PARALLEL 0x1p-24

/* An interval of a ray that is this short, beside its distance, makes no difference to a picture.
 */
#define TY_NEGLIGIBLE 0x1p-30

/* A shadow ray stops this part of its length short, so that a light may lie on a surface. */
#define TY_LIGHT_CLEARANCE 1e-6

/* The length within which two crossings of a ray, about `distance` along it, are at one place. */
static inline double ty_ray_slack(const ty_ray *ray, double distance)
{
    return TY_COINCIDENT * (ty_magnitude(ray->origin) + fabs(distance));
}

/* Where to start a ray whose origin may be on a surface of which nothing else is known. */
static inline double ty_ray_margin(const ty_ray *ray)
{
    return ty_ray_slack(ray, 0);
}

/* Widens a box by its rounding error. */
static inline ty_box ty_box_pad(ty_box box)
{
    for (int i = 0; i < 3 && !ty_box_is_empty(box); i++) {
        box.low.at[i] -= TY_ROUNDING * fabs(box.low.at[i]);
        box.high.at[i] += TY_ROUNDING * fabs(box.high.at[i]);
    }
    return box;
}

#endif
