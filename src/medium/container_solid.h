/* Builds the solid that a container's media fill. */
#ifndef TY_MEDIUM_CONTAINER_SOLID_H
#define TY_MEDIUM_CONTAINER_SOLID_H

#include "geometry/solid.h"
#include "scene/scene.h"

/* An intersection, difference or clipped CSG object, which clips the containers among its parts. */
typedef struct ty_csg_clip {
    const ty_shape *shape;
    const ty_transform *outer;       /* From its parent's space to the world; NULL for none. */
    const struct ty_csg_clip *above; /* The next one out, or NULL. */
} ty_csg_clip;

/* One instance, in the world, of an object that has an interior with media. */
typedef struct ty_container_instance {
    const ty_object *object; /* Gives the shape, interior and source location. */

    /* From its parent's space to the world; NULL for none. It places the shape, as in
     * ty_solid_compile_one(), and follows each medium's own transform. */
    const ty_transform *outer;

    const ty_csg_clip *csg_clip; /* The innermost, or NULL. */
    unsigned flags;              /* Of ty_object_flag, with those that it inherits. */
    unsigned lights;             /* Its light set. */
    bool hollow;                 /* Of a CSG object, the last part decides. */
} ty_container_instance;

/* The object's inside, without those parts of a union that have interiors of their own, and clipped
 * by the CSG objects that it is a part of. */
const ty_solid *ty_container_solid(ty_arena *arena, const ty_container_instance *instance);

#endif
