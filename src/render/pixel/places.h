/* The radiance at places in the picture, by the fastest means that there is for each. */
#ifndef TY_RENDER_PIXEL_PLACES_H
#define TY_RENDER_PIXEL_PLACES_H

#include "render/surface/tracer.h"

ty_rgba ty_trace_place(ty_tracer *tracer, double x, double y);

/* Faster, if neighbours come together. */
void ty_trace_places(ty_tracer *tracer, const ty_uv *places, size_t count, ty_rgba *radiance);

/* For the centres of an area's pixels, row after row. */
void ty_trace_centres(ty_tracer *tracer, ty_rect area, ty_rgba *centres);

#endif
