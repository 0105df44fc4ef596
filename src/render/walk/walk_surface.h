/* What a walk does at a surface. */
#ifndef TY_RENDER_WALK_WALK_SURFACE_H
#define TY_RENDER_WALK_WALK_SURFACE_H

#include "render/walk/wavefront.h"

/* Adds the surface's own light, and leaves one light pending on it. It then reflects or refracts
 * the walk, whose ray must still start where its flight did. */
void ty_walk_meet_surface(ty_wavefront *front, size_t packet, unsigned lane);

#endif
