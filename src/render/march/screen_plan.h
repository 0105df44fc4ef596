/* How far apart in the picture rays may be gathered, and what could slip between them. */
#ifndef TY_RENDER_MARCH_SCREEN_PLAN_H
#define TY_RENDER_MARCH_SCREEN_PLAN_H

#include "render/march/state.h"

/* At a level, nodes are 2^level pixels apart. */
enum { TY_COARSEST_LEVEL = 4 };

typedef struct ty_screen_plan {
    int coarsest;           /* The level to try first, */
    int coarsest_intricate; /* and the first at which intricate rays are trusted. */
    ty_bvh specks;          /* Containers that look smaller than the gaps. */
    bool has_specks, has_crowd;
    TY_LIST(const ty_light_source *) beams; /* Lights whose cones look that narrow. */
} ty_screen_plan;

/* The second largest side of a finite container's own box: a rod is as easy to miss as a ball. */
double ty_container_width(const ty_container *container);

/* Returns NULL if the picture is too small to gain, or its rays do not vary smoothly. */
const ty_screen_plan *ty_screen_plan_make(ty_arena *arena, const ty_media *media);

bool ty_plan_meets_speck(const ty_screen_plan *plan, const ty_segment *segment);

/* Differs between two rays that pass a narrow beam on opposite sides. */
uint32_t ty_plan_sides(const ty_screen_plan *plan, const ty_ray *ray);

#endif
