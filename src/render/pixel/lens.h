/* Depth of field (POV-Ray's focal blur), and mesh cameras with several rays per pixel. */
#ifndef TY_RENDER_PIXEL_LENS_H
#define TY_RENDER_PIXEL_LENS_H

#include "render/surface/trace.h"

/* The radiance at (x, y) through the point of the lens that two numbers in [0, 1) pick. */
ty_rgba ty_trace_lens_ray(ty_tracer *tracer, double x, double y, const double unit[2]);

/* The mean over the camera's lens, and over a pixel's area about (x, y). */
ty_rgba ty_trace_through_lens(ty_tracer *tracer, double x, double y);

#endif
