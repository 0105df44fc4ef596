/* Where along a view ray the shadow of any solid can change. */
#ifndef TY_RENDER_VISIBILITY_EVENTS_H
#define TY_RENDER_VISIBILITY_EVENTS_H

#include "render/visibility/cross_section.h"

/* Between two neighbouring cuts, every shadow ray is treated alike unless the stretch is rough. */
typedef struct ty_visibility_events {
    ty_arena *arena;
    TY_LIST(double) cuts; /* Places on the view ray. */
    ty_spans rough;       /* In no order. Their ends are among the cuts. */
    ty_range shaded;      /* Nothing is in the way outside this. */

    /* Of the solid that is being added. */
    ty_slice_vertices marks;
    TY_LIST(ty_cross_section) sections;
    TY_LIST(const ty_solid *) leaves; /* One for each section. */
} ty_visibility_events;

void ty_visibility_events_clear(ty_visibility_events *survey);

/* Adds a solid. Its surfaces' labels are those of the scene, or all zero. */
void ty_visibility_events_add(ty_visibility_events *survey, const ty_epipolar_slice *fan,
                              const ty_solid *solid);

void ty_visibility_events_add_rough(ty_visibility_events *survey, ty_range stretch);

/* Puts the cuts in order, and leaves only those within `shaded`. */
void ty_visibility_events_sort(ty_visibility_events *survey);

bool ty_visibility_events_is_rough(const ty_visibility_events *survey, double distance);

#endif
