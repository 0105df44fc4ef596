/* The state of one march, which the stepper and the panels share. */
#ifndef TY_RENDER_MARCH_MARCH_STATE_H
#define TY_RENDER_MARCH_MARCH_STATE_H

#include "render/march/active_medium.h"
#include "render/march/light_segment.h"

/* A ray on its way from front to back. */
typedef struct ty_march_state {
    ty_march_thread *thread;
    const ty_march_query *query;
    ty_medium_ray ray;
    ty_active_media active; /* Those that the next panel may touch. */
    ty_light_segments lights;

    ty_segment_radiance integral; /* Of the panels so far. */

    /* If the query has tallies, the nodes of the last panel for each layer. Else NULL. */
    struct ty_panel_nodes *layer_nodes;

    /* For the next panel. The budget is the error that it may have, in stored pixel values. */
    const ty_rule *rule;
    ty_footprint shadow_footprint;
    float budget;

    /* If above 0, high-frequency shadows are integrated apart from the nodes, each stretch of them
     * to this error; see fine_shadow.h. */
    float shadow_budget;
} ty_march_state;

#endif
