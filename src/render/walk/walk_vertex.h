/* A point at which a medium scatters. */
#ifndef TY_RENDER_WALK_WALK_VERTEX_H
#define TY_RENDER_WALK_WALK_VERTEX_H

#include "render/walk/walk_medium.h"

typedef struct ty_walk_vertex {
    ty_ray ray; /* The point, and the direction in which the walk arrived. */
    const ty_medium *medium;
    ty_wide_lobe lobe; /* It replaces the medium's phase function, unless its `cone` is 0. */
    unsigned surface_group;
} ty_walk_vertex;

#endif
