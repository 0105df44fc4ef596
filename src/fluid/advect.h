/* Carries fields along the flow, by the MacCormack method of Selle, Fedkiw, Kim, Liu and Rossignac
 * (2008). It is stable at any step, and makes no new extremes. */
#ifndef TY_FLUID_ADVECT_H
#define TY_FLUID_ADVECT_H

#include "fluid/flow.h"

/* Sets `centred` from the velocity. */
void ty_centre_velocity(ty_flow *flow);

/* Finds where each cell's fluid was, and will be, a `part` of a step away. The rest follow these
 * paths. */
void ty_trace_paths(ty_flow *flow, double part);

/* Carries the density and the displacements from `advected` to `next`. `part` is as it was given to
 * ty_trace_paths(). */
void ty_advect_density(ty_flow *flow, double part);

void ty_advect_velocity(ty_flow *flow);

#endif
