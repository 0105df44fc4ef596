/* Visibility events: the distances along a view ray at which a solid's shadow can change. */
#ifndef TY_RENDER_VISIBILITY_EVENTS_H
#define TY_RENDER_VISIBILITY_EVENTS_H

#include "render/visibility/cross_section.h"

/* Between two neighbouring events the visibility is constant, except in an unknown interval, where
 * it has to be sampled. */
typedef struct ty_visibility_events {
    ty_arena *arena;
    TY_LIST(double) distances; /* The events, as distances along the view ray. */
    ty_spans unknown;          /* The unknown intervals, unsorted. Their ends are events too. */
    ty_range shaded;           /* Nothing casts a shadow outside this range. */

    /* Working space for the solid that is being added. */
    ty_slice_vertices vertices;
    TY_LIST(ty_cross_section) sections;
    TY_LIST(const ty_solid *) leaves; /* One for each section. */
} ty_visibility_events;

void ty_visibility_events_clear(ty_visibility_events *events);

/* Adds a solid's events. Its labels must be those of the scene's world, or all zero. */
void ty_visibility_events_add(ty_visibility_events *events, const ty_epipolar_slice *slice,
                              const ty_solid *solid);

void ty_visibility_events_add_unknown(ty_visibility_events *events, ty_range range);

/* Sorts the events, and keeps only those within `shaded`. */
void ty_visibility_events_sort(ty_visibility_events *events);

bool ty_visibility_events_is_unknown(const ty_visibility_events *events, double distance);

#endif
