/* Where a walk begins, and its random numbers. */
#ifndef TY_RENDER_WALK_WALK_START_H
#define TY_RENDER_WALK_WALK_START_H

#include "render/surface/tracer.h"
#include "render/walk/walk_medium.h"

typedef struct ty_walk_start {
    ty_ray ray; /* In a medium, it goes on from the eye's ray. From a surface, it is the normal. */
    const ty_walk_medium *medium; /* NULL on a surface. */
    const ty_interior_stack *inside;
    unsigned surface_group; /* As for ty_light_shines_on(). */
    uint64_t seed;
    double turn[2]; /* Chooses the first direction. */
} ty_walk_start;

#endif
