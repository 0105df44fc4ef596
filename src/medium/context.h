/* What the media are prepared for: where they are seen from, and how accurate the picture is to be.
 */
#ifndef TY_MEDIUM_CONTEXT_H
#define TY_MEDIUM_CONTEXT_H

#include "geometry/solid.h"
#include "medium/quadrature.h"

typedef struct ty_sampling_context {
    ty_rule gauss, midpoint;
    const ty_solid *world; /* The surfaces. Density under an opaque ground is left out of tables. */
    ty_vec3 eye;
    ty_vec3 anchor; /* The origin of shadow maps: the eye for which the media were prepared. */
    double pixel_width, pixel_spread; /* A pixel is pixel_width + pixel_spread * distance across. */
    double finest_detail;             /* The smallest thing that must be resolved, in pixels. */
    double max_distance;              /* A finite stand-in for infinity. */
    double tolerance;                 /* The error to aim for, in stored pixel values. */
    double walk_tolerance;            /* The same, for multiple scattering. */
    float
        inverse_knee; /* The tone map shrinks an error by radiance times this, if that is over 1. */
    float darkest;    /* About the darkest backdrop that media are likely to stand before. */
} ty_sampling_context;

/* Everything within the greatest distance. */
static inline ty_box ty_sampling_bounds(const ty_sampling_context *sampling)
{
    double reach = sampling->max_distance;
    ty_vec3 corner = ty_vec(reach, reach, reach);
    return (ty_box){ty_sub(sampling->eye, corner), ty_add(sampling->eye, corner)};
}

static inline double ty_pixel_size(const ty_sampling_context *sampling, ty_vec3 point)
{
    return sampling->pixel_width + sampling->pixel_spread * ty_length(ty_sub(point, sampling->eye));
}

/* The width of the region that a sample stands for. Detail below it need not be resolved. */
typedef struct ty_footprint {
    double scale;  /* It is this many times the finest detail of the picture at the sample, */
    double spread; /* but at least this much for each unit of distance along the ray. */
} ty_footprint;

#define TY_PIXEL_FOOTPRINT ((ty_footprint){.scale = 1})

static inline double ty_footprint_width(const ty_footprint *footprint,
                                        const ty_sampling_context *sampling, const ty_ray *ray,
                                        double t)
{
    double detail = sampling->finest_detail * ty_pixel_size(sampling, ty_ray_at(ray, t));
    return ty_max(footprint->scale * detail, footprint->spread * t);
}

#endif
