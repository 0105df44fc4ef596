/* What walks do at tentative collisions in a volume. */
#ifndef TY_RENDER_WALK_COLLISION_H
#define TY_RENDER_WALK_COLLISION_H

#include "render/walk/wavefront.h"

#define ty_walks_collide TY_KERNEL(ty_walks_collide)

/* For some lanes of a packet, whose rays have been moved to the collisions. It leaves a light
 * pending for each. */
void ty_walks_collide(ty_wavefront *front, size_t packet, const ty_volume *volume, unsigned lanes);

#endif
