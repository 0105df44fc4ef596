/* The layers for compositing. */
#ifndef TY_RENDER_AOV_H
#define TY_RENDER_AOV_H

#include "render/surface/tracer.h"

/* One for each pixel, row after row, in `scratch`. Depth is that of a pixel's centre. */
const ty_aov *ty_sample_aovs(ty_tracer *tracer, ty_rect area, ty_arena *scratch);

#endif
