/* Begins walks, and gives them their first directions. */
#ifndef TY_RENDER_WALK_WALK_START_H
#define TY_RENDER_WALK_WALK_START_H

#include "render/walk/wavefront.h"

#define ty_walks_start TY_KERNEL(ty_walks_start)

/* Adds the walks with these numbers, which fill at most one stream, to those that wait. */
void ty_walks_start(ty_wavefront *front, size_t first, size_t count);

#endif
