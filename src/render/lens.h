/* Focal blur. */
#ifndef TY_RENDER_LENS_H
#define TY_RENDER_LENS_H

#include "render/trace.h"

/* The mean over the camera's lens, and over a pixel's area about (x, y). */
ty_tone ty_trace_through_lens(ty_tracer *tracer, double x, double y);

#endif
