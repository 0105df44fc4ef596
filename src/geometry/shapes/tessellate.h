/* Tessellates a surface over the unit square of (u, v) into a mesh. */
#ifndef TY_GEOMETRY_SHAPES_TESSELLATE_H
#define TY_GEOMETRY_SHAPES_TESSELLATE_H

#include "geometry/primitives.h"

typedef struct ty_uv_surface {
    ty_vec3 (*at)(const void *data, ty_uv place);
    const void *data;
    size_t cells[2];
    ty_uv corners[4]; /* The texture's, in turn from (0, 0) by way of (1, 0). */
} ty_uv_surface;

ty_shape ty_tessellate(ty_arena *arena, const ty_uv_surface *surface);

#endif
