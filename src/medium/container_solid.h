/* The space that a container's media fill. */
#ifndef TY_MEDIUM_CONTAINER_SOLID_H
#define TY_MEDIUM_CONTAINER_SOLID_H

#include "render/scene/render_scene.h"

/* The object's inside, less the parts of a union that have interiors of their own, and cut short by
 * the CSG that it is a part of. */
const ty_solid *ty_container_solid(ty_arena *arena, const ty_container_instance *container);

#endif
