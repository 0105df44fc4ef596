/* The space that a container's media fill. */
#ifndef TY_RENDER_MEDIA_ENCLOSE_H
#define TY_RENDER_MEDIA_ENCLOSE_H

#include "render/stage.h"

/* The object's inside, less the parts of a union that have interiors of their own, and cut short by
 * the CSG that it is a part of. */
const ty_solid *ty_container_solid(ty_arena *arena, const ty_container *container);

#endif
