/* Traces many pinhole samples together, one generation of rays after another. All the rays of a
 * generation are cast as a stream, and so are their shadow rays. The shading is that of trace.h. */
#ifndef TY_RENDER_SURFACE_BREADTH_FIRST_H
#define TY_RENDER_SURFACE_BREADTH_FIRST_H

#include "render/surface/tracer.h"

/* ty_trace_pinhole() at each place in the picture, but for rounding and the order in which a sample
 * draws its random numbers. No sample affects another. It is fastest if neighbours come together.
 */
void ty_trace_pinholes(ty_tracer *tracer, const ty_uv *places, size_t count, ty_rgba *radiance);

#endif
