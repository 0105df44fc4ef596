/* The glow along a segment that the camera sees. Every path starts in the media, however thin, and
 * the starts are stratified over the stretches by what they promise. */
#ifndef TY_RENDER_PATH_CAMERA_SEGMENT_H
#define TY_RENDER_PATH_CAMERA_SEGMENT_H

#include "render/path/state.h"

ty_segment_radiance ty_paths_integrate(ty_paths *paths, const ty_segment *segment,
                                       const ty_interior_stack *inside, int path_count);

#endif
