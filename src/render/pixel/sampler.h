/* Samples pixels, with POV-Ray's two methods of anti-aliasing. */
#ifndef TY_RENDER_PIXEL_SAMPLER_H
#define TY_RENDER_PIXEL_SAMPLER_H

#include "render/surface/trace.h"

static inline void ty_pixel_store(ty_pixel *pixel, ty_rgba radiance)
{
    pixel->rgb.r = radiance[0];
    pixel->rgb.g = radiance[1];
    pixel->rgb.b = radiance[2];
    pixel->alpha = 1 - radiance[TY_TRANSPARENCY];
}

/* Fills `pixels` row after row. The area may be a tile at most, and no pixel's value depends on
 * it. */
void ty_sample_area(ty_tracer *tracer, ty_rect area, ty_pixel *pixels, ty_arena *scratch);

#endif
