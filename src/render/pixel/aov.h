/* Arbitrary output variables (AOVs): the depth and transmittance layers for compositing. */
#ifndef TY_RENDER_AOV_H
#define TY_RENDER_AOV_H

#include "render/surface/tracer.h"

/* Returns one for each pixel, row after row, allocated in `scratch`. The depth is that at the
 * pixel's centre. */
const ty_aov *ty_sample_aovs(ty_tracer *tracer, ty_rect area, ty_arena *scratch);

#endif
