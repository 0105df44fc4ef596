/* Where a walk may take its light from the solved clear sky. */
#ifndef TY_RENDER_WALK_OPEN_SKY_H
#define TY_RENDER_WALK_OPEN_SKY_H

#include "render/walk/walk_state.h"

/* For a flight that meets no surface: where it has left all but the clear sky's air, or INFINITY if
 * the clear sky does not hold for the rest of it. */
double ty_open_sky_start(const ty_walk *self);

/* The clear sky is a control variate: it is added where the open sky begins, and taken away again
 * where the walk turns to something else. */
void ty_open_sky_set_relative(ty_walk *self, bool is_relative, double t);

/* Whether nothing but the clear sky's air is above a point. */
bool ty_open_sky_is_above(ty_walk *self, ty_vec3 point);

#endif
