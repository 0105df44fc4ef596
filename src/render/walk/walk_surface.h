/* What a walk does at a surface. */
#ifndef TY_RENDER_WALK_WALK_SURFACE_H
#define TY_RENDER_WALK_WALK_SURFACE_H

#include "render/walk/walk_state.h"

/* Adds the light that the surface sends along the walk, and then reflects or refracts the walk. */
void ty_walk_meet_surface(ty_walk *self, const ty_hit *hit);

#endif
