/* Chooses the spacing of the screen cache's nodes, and lists what is small enough to fall between
 * them. */
#ifndef TY_RENDER_MARCH_SCREEN_PLAN_H
#define TY_RENDER_MARCH_SCREEN_PLAN_H

#include "render/march/state.h"

/* At each level, nodes are 2^level times the finest spacing apart. */
enum { TY_COARSEST_LEVEL = 4 };

typedef struct ty_screen_plan {
    int coarsest;                /* The level to try first. */
    int coarsest_high_frequency; /* The same, for high-frequency nodes. */
    ty_bvh small_containers;     /* Those that look smaller than the gaps between nodes. */
    bool has_small_containers, has_aggregate;
    bool has_smooth_shadows; /* Only the air that the eye is in dims the light on surfaces. */
    TY_LIST(const ty_light_source *) beams; /* Cylinder lights and narrow spotlights. */

    /* The lamps that make halos, and the planet that says which way is up; see ty_halos. */
    TY_LIST(const ty_light_source *) lamps;
    const ty_vec3 *planet;
} ty_screen_plan;

/* Returns NULL if the picture is too small to gain, or its rays do not vary smoothly. */
const ty_screen_plan *ty_screen_plan_make(ty_arena *arena, const ty_marcher *marcher);

bool ty_screen_plan_meets_small_container(const ty_screen_plan *plan, const ty_segment *segment);

/* A hash that differs between two rays that pass on opposite sides of a narrow beam, or of a lamp's
 * pillar or parhelic circle. */
uint32_t ty_screen_plan_beam_sides(const ty_screen_plan *plan, const ty_ray *ray);

#endif
