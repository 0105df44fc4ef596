/* Following rays from the camera. */
#ifndef TY_RENDER_TRACE_H
#define TY_RENDER_TRACE_H

#include "render/flight.h"
#include "render/sky.h"

/* Begins the sample at picture coordinates (x, y), which seed its random numbers. */
void ty_trace_begin(ty_tracer *tracer, double x, double y);

/* What the camera sees along one of its rays. `path` is 1 for the pinhole ray, else 0. */
ty_radiance ty_trace_camera_ray(ty_tracer *tracer, const ty_ray *ray, uint32_t path);

/* What it sees through the pinhole. A place that has no ray is black and clear. */
ty_radiance ty_trace_pinhole(ty_tracer *tracer, double x, double y);

#endif
