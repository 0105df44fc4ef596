/* The section of a simple primitive by a fan: a polygon, cut down by at most one conic. As a shadow
 * ray sweeps the fan, what it meets changes only at corners, tangents and crossings of sections. */
#ifndef TY_RENDER_VISIBILITY_CROSS_SECTION_H
#define TY_RENDER_VISIBILITY_CROSS_SECTION_H

#include "render/visibility/epipolar_slice.h"
#include "render/visibility/quadric_solid.h"

/* Points of a fan at which a shadow may change, in no order. Where two conics cross, only the
 * shadow ray is known, and the point is NaN. */
typedef struct ty_slice_vertices {
    ty_arena *arena;
    TY_LIST(ty_slice_vertex) list;
} ty_slice_vertices;

typedef struct ty_cross_section {
    ty_quadric_solid figure;
    ty_polygon polygon;
    ty_range shaded;        /* The stretch of the view ray whose shadow rays meet the section. */
    ty_slice_vertex anchor; /* Some point of its conic; of weight 0 if the conic bounds nothing. */
} ty_cross_section;

/* Completes a section whose `figure` is set. Adds its own corners and tangents to `marks`, unless
 * that is NULL. Returns false if it is empty. */
bool ty_cross_section_make(ty_cross_section *s, const ty_epipolar_slice *fan,
                           ty_slice_vertices *marks);

/* Adds the places where the boundaries of two sections cross. */
void ty_cross_section_cross(const ty_cross_section *a, const ty_cross_section *b,
                            const ty_epipolar_slice *fan, ty_slice_vertices *marks);

#endif
