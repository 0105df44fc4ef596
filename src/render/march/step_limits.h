/* What the media and the lights allow of the next panel. */
#ifndef TY_RENDER_MARCH_STEP_LIMITS_H
#define TY_RENDER_MARCH_STEP_LIMITS_H

#include "render/march/panel.h"

typedef struct ty_step_limits {
    double stop;           /* It must end here at the latest. */
    double covered;        /* Nothing that has begun goes on beyond this. */
    double longest;        /* By any rule. */
    double midpoint;       /* The length that the midpoint rule is to have; INFINITY for Gauss. */
    double shortest;       /* A panel of this length is not split. */
    double visible_length; /* About how far the ray sees into a general density. */
    bool varies;           /* Something needs sampling even where no light shines. */
    bool scatters;
    bool has_grid; /* Some density is neither constant nor a profile. */
} ty_step_limits;

/* Brings the march's active media up to the start of `rest`, which is what is left of the segment.
 * Those that begin are taken from `waiting`. */
void ty_step_limits_of_media(ty_step_limits *limits, ty_march_state *march,
                             ty_active_media *waiting, ty_range rest);

/* Returns whether any light or beam shines on the start of the panel. */
bool ty_step_limits_add_lights(ty_step_limits *limits, const ty_march_state *march, double t);

/* Whether an aggregated medium has detail that is too fine for the query's footprint. */
bool ty_aggregated_is_fine(const ty_march_state *march, const ty_medium_iterator *iterator);

#endif
