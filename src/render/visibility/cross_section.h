/* The cross-section of a quadric solid with an epipolar slice: a polygon, clipped by at most one
 * conic. As a shadow ray sweeps the slice, what it hits changes only at the corners, tangents and
 * crossings of sections. */
#ifndef TY_RENDER_VISIBILITY_CROSS_SECTION_H
#define TY_RENDER_VISIBILITY_CROSS_SECTION_H

#include "render/visibility/epipolar_slice.h"
#include "render/visibility/quadric_solid.h"

/* Points of a slice at which a shadow may change, unsorted. Where two conics cross, only the shadow
 * ray is known, and the point is NaN. */
typedef struct ty_slice_vertices {
    ty_arena *arena;
    TY_LIST(ty_slice_vertex) list;
} ty_slice_vertices;

typedef struct ty_cross_section {
    ty_quadric_solid solid;
    ty_polygon polygon;
    ty_range shaded; /* The range of the view ray whose shadow rays hit the section. */

    /* Some point on its conic. The weight is 0 if the conic is no part of the boundary. */
    ty_slice_vertex anchor;
} ty_cross_section;

/* Completes a section whose `solid` is set, and returns false if it is empty. Adds its corners and
 * tangents to `vertices`, unless that is NULL. */
bool ty_cross_section_make(ty_cross_section *s, const ty_epipolar_slice *slice,
                           ty_slice_vertices *vertices);

/* Adds the places where the boundaries of two sections cross. */
void ty_cross_section_cross(const ty_cross_section *a, const ty_cross_section *b,
                            const ty_epipolar_slice *slice, ty_slice_vertices *vertices);

#endif
