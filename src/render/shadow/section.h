/* The section of a simple primitive by a fan: a polygon, cut down by at most one conic. As a shadow
 * ray sweeps the fan, what it meets changes only at corners, tangents and crossings of sections. */
#ifndef TY_RENDER_SHADOW_SECTION_H
#define TY_RENDER_SHADOW_SECTION_H

#include "render/shadow/fan.h"

/* Places on the view ray at which a shadow may change, in no order. */
typedef struct ty_cuts {
    ty_arena *arena;
    TY_LIST(double) places;
} ty_cuts;

typedef struct ty_section {
    ty_outline outline; /* With its sides in world space. */
    const ty_matrix *to_local;
    ty_polygon polygon;
    ty_range shaded; /* The stretch of the view ray whose shadow rays meet the section. */
    ty_mark anchor;  /* Some point of it, if it is curved. */
} ty_section;

/* Completes a section whose `outline` is set, in the space that `to_local` leads to. Adds its own
 * corners and tangents to `cuts`, unless that is NULL. Returns false if it is empty. */
bool ty_section_make(ty_section *section, const ty_matrix *to_local, const ty_fan *fan,
                     ty_cuts *cuts);

/* Adds the places where the boundaries of two sections cross. */
void ty_section_cross(const ty_section *a, const ty_section *b, const ty_fan *fan, ty_cuts *cuts);

#endif
