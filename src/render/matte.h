/* The layers for compositing. */
#ifndef TY_RENDER_MATTE_H
#define TY_RENDER_MATTE_H

#include "render/tracer.h"

/* One for each pixel, row after row, in `scratch`. Depth is that of a pixel's centre. */
const ty_matte *ty_sample_mattes(ty_tracer *tracer, ty_rect area, ty_arena *scratch);

#endif
