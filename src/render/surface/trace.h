/* Following rays from the camera. */
#ifndef TY_RENDER_SURFACE_TRACE_H
#define TY_RENDER_SURFACE_TRACE_H

#include "render/surface/tracer.h"

/* Begins the sample at picture coordinates (x, y), which seed its random numbers. */
void ty_trace_begin(ty_tracer *tracer, double x, double y);

/* What the camera sees along one of its rays. `path` is 1 for the pinhole ray, else 0. */
ty_rgba ty_trace_camera_ray(ty_tracer *tracer, const ty_ray *ray, uint32_t path);

/* What a place shows where the camera has no ray. */
static inline ty_rgba ty_trace_no_ray(const ty_tracer *tracer)
{
    return ty_rgba_with_transparency(ty_rgba_all(0), tracer->scene->options.alpha);
}

/* What the camera sees through its pinhole. */
ty_rgba ty_trace_pinhole(ty_tracer *tracer, double x, double y);

ty_aov ty_trace_aov(ty_tracer *tracer, double x, double y);

/* The light along a ray of radiosity, and how far its first surface is. */
ty_rgba ty_trace_scattered(ty_tracer *tracer, const ty_ray *ray, const ty_interior_stack *inside,
                           double *distance);

/* The end of a scattered ray's first segment: a surface, or the sky. */
typedef struct ty_indirect_hit {
    double distance; /* INFINITY for the sky. */
    ty_rgb radiance; /* Sent from there, with nothing on the way counted. */
    ty_rgb albedo;
    ty_ray leaving; /* From the surface, along its normal on the ray's side. */
    bool buried;    /* The ray is in a solid. */
} ty_indirect_hit;

ty_indirect_hit ty_trace_indirect_hit(ty_tracer *tracer, const ty_ray *ray);

/* Follows the pinhole ray at (x, y) and its offspring, without lights or media. Stores the segments
 * that the media would get with a path other than 0, and returns how many were stored. */
size_t ty_trace_visibility_pass(ty_tracer *tracer, double x, double y, ty_segment *segments,
                                size_t capacity);

#endif
