/* Meshes from surfaces over the unit square. */
#ifndef TY_GEOMETRY_SHAPES_SHEET_H
#define TY_GEOMETRY_SHAPES_SHEET_H

#include "geometry/primitives.h"

typedef struct ty_sheet {
    ty_vec3 (*at)(const void *data, ty_uv place);
    const void *data;
    size_t cells[2];
    ty_uv corners[4]; /* The texture's, in turn from (0, 0) by way of (1, 0). */
} ty_sheet;

ty_shape ty_shape_of_sheet(ty_arena *arena, const ty_sheet *sheet);

#endif
