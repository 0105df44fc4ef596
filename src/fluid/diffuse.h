/* Implicit diffusion, along one axis after another. It is stable at any step, and loses nothing. */
#ifndef TY_FLUID_DIFFUSE_H
#define TY_FLUID_DIFFUSE_H

#include "fluid/flow.h"

/* Each amount is in square cells. */
void ty_diffuse_density(const ty_flow *flow, float *density, double amount);
void ty_diffuse_velocity(const ty_flow *flow, double amount);

#endif
