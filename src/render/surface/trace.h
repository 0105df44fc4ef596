/* Whitted-style ray tracing, for camera rays and indirect rays. */
#ifndef TY_RENDER_SURFACE_TRACE_H
#define TY_RENDER_SURFACE_TRACE_H

#include "render/surface/tracer.h"

/* Begins the sample at picture coordinates (x, y), which seed its random numbers. */
void ty_trace_begin(ty_tracer *tracer, double x, double y);

/* Counts a sample. One that is infinite or NaN is clamped, so that it does not spoil those that it
 * is averaged with. */
ty_rgba ty_trace_end(ty_tracer *tracer, ty_rgba sample);

/* `path` is 1 for the pinhole ray, and otherwise 0. The state may use the tracer's interior pool.
 */
ty_ray_state ty_camera_ray_state(ty_tracer *tracer, const ty_ray *ray, uint32_t path);

/* What a secondary ray adds to its surface's colour. It is passed by value, since the stack that
 * held it may grow and move. */
ty_rgba ty_follow_secondary(ty_tracer *tracer, ty_secondary_ray secondary);

/* The radiance along a camera ray, with `path` as above. */
ty_rgba ty_trace_camera_ray(ty_tracer *tracer, const ty_ray *ray, uint32_t path);

/* Begins a sample, and returns the radiance along its pinhole ray. */
ty_rgba ty_trace_pinhole(ty_tracer *tracer, double x, double y);

/* Also stores the first surface's point, unless the depth is infinite. */
ty_aov ty_trace_aov(ty_tracer *tracer, double x, double y, ty_vec3 *point);

/* The radiance along a radiosity ray, and the distance to its first hit. */
ty_rgba ty_trace_indirect(ty_tracer *tracer, const ty_ray *ray, const ty_interior_stack *inside,
                          double *distance);

/* The radiance of media, fog and sky along a ray, as if no surface were in its way and it belonged
 * to a sample at (x, y). The tracer's own sample is not disturbed. */
ty_rgba ty_trace_open_sky(ty_tracer *tracer, ty_ray_state *state, double x, double y);

/* The diffuse albedo of the first surface that an indirect ray meets. */
ty_rgba ty_trace_albedo(ty_tracer *tracer, const ty_ray *ray);

/* Follows the pinhole ray at (x, y) and its secondary rays, without lights or media. Stores the
 * segments whose `path` is not 0, and returns how many were stored. */
size_t ty_trace_visibility_pass(ty_tracer *tracer, double x, double y, ty_segment *segments,
                                size_t capacity);

#endif
