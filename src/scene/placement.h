/* Transforms that are shared by pointer. */
#ifndef TY_SCENE_PLACEMENT_H
#define TY_SCENE_PLACEMENT_H

#include "base/arena.h"
#include "base/transform.h"

/* ty_transform_then(), allocating only if neither is NULL. */
static inline const ty_transform *ty_placement_then(ty_arena *arena, const ty_transform *first,
                                                    const ty_transform *second)
{
    if (!first || !second)
        return first ? first : second;
    ty_transform both = ty_transform_then(first, second);
    return TY_CLONE(arena, &both);
}

#endif
