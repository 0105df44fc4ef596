/* Adds the light that a walk finds at its collisions to its score. */
#ifndef TY_RENDER_WALK_WALK_LIGHT_H
#define TY_RENDER_WALK_WALK_LIGHT_H

#include "render/walk/walk_state.h"

/* Adds what the vertex scatters of one light. */
void ty_walk_add_light(ty_walk *self, const ty_walk_vertex *vertex, const ty_chosen_light *chosen,
                       ty_rgba weight);

/* Adds what a medium emits, and what it scatters of the lights without the walk going on. */
void ty_walk_add_own_light(ty_walk *self, const ty_walk_medium *medium, ty_rgba weight,
                           ty_vec3 point);

#endif
