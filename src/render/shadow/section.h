/* The section of a simple primitive by a fan: a polygon, cut down by at most one conic. As a shadow
 * ray sweeps the fan, what it meets changes only at corners, tangents and crossings of sections. */
#ifndef TY_RENDER_SHADOW_SECTION_H
#define TY_RENDER_SHADOW_SECTION_H

#include "render/shadow/fan.h"
#include "render/shadow/figure.h"

/* Points of a fan at which a shadow may change, in no order. Where two conics cross, only the
 * shadow ray is known, and the point is NaN. */
typedef struct ty_marks {
    ty_arena *arena;
    TY_LIST(ty_mark) list;
} ty_marks;

typedef struct ty_section {
    ty_figure figure;
    ty_polygon polygon;
    ty_range shaded; /* The stretch of the view ray whose shadow rays meet the section. */
    ty_mark anchor;  /* Some point of its conic; of weight 0 if the conic bounds nothing. */
} ty_section;

/* Completes a section whose `figure` is set. Adds its own corners and tangents to `marks`, unless
 * that is NULL. Returns false if it is empty. */
bool ty_section_make(ty_section *s, const ty_fan *fan, ty_marks *marks);

/* Adds the places where the boundaries of two sections cross. */
void ty_section_cross(const ty_section *a, const ty_section *b, const ty_fan *fan, ty_marks *marks);

#endif
