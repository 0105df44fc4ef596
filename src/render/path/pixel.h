/* Sharing a pixel's paths among its camera rays. */
#ifndef TY_RENDER_PATH_PIXEL_H
#define TY_RENDER_PATH_PIXEL_H

#include "render/path/state.h"

/* Fills `pixels` row after row, spending the options' `samples` on each. The tracer's media must be
 * those of `paths`. */
void ty_paths_sample_area(ty_paths *paths, ty_tracer *tracer, ty_rect area, ty_pixel *pixels);

#endif
