/* Walks that meet plain Lambertian surfaces of simple solids, eight at once. It does what
 * walk_surface.h does for one. */
#ifndef TY_RENDER_WALK_WALK_MATT_H
#define TY_RENDER_WALK_WALK_MATT_H

#include "render/walk/wavefront.h"

#define ty_walks_meet_matt TY_KERNEL(ty_walks_meet_matt)

/* Of some lanes whose flights end on surfaces, it returns those that it has dealt with. */
unsigned ty_walks_meet_matt(ty_wavefront *front, size_t packet, unsigned lanes);

#endif
