/* From samples to pixels: POV-Ray's two methods of anti-aliasing. */
#ifndef TY_RENDER_PIXEL_SAMPLER_H
#define TY_RENDER_PIXEL_SAMPLER_H

#include "render/surface/trace.h"

/* Fills `pixels` row after row. No pixel depends on the area that it is rendered in, which may be a
 * tile at most. */
void ty_sample_area(ty_tracer *tracer, ty_rect area, ty_pixel *pixels, ty_arena *scratch);

#endif
