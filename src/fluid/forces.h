/* What drives a flow: buoyancy, vorticity confinement, bubbles and the sources that blow. */
#ifndef TY_FLUID_FORCES_H
#define TY_FLUID_FORCES_H

#include "fluid/flow.h"

/* Adds one step of each to the velocity. `centred` must be set; the paths are spoilt. */
void ty_apply_forces(ty_flow *flow);

#endif
