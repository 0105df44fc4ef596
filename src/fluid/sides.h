/* What walls, obstacles and open sides do to a flow.
 *
 * Fluid slips along walls. Wind blows in by the open sides that face it; by the others, the flow
 * leaves or enters as it will. What enters is clear. */
#ifndef TY_FLUID_SIDES_H
#define TY_FLUID_SIDES_H

#include "fluid/flow.h"

/* Fills in `fluid` and `free`, and the velocity of the faces that are not free, which never
 * changes. */
void ty_sides_prepare(ty_arena *arena, ty_flow *flow);

/* Slows what is drawn in by the open sides, as the still air beyond them would. */
void ty_sides_brake_inflow(const ty_flow *flow);

/* These set the ghost cells of a field. A density also spreads one cell into obstacles. */
void ty_sides_of_velocity(const ty_flow *flow, float *component, int axis);
void ty_sides_of_density(const ty_flow *flow, float *density);

/* With `mirror`, what points through a wall is turned back. */
void ty_sides_of_vectors(const ty_flow *flow, ty_float4 *vectors, bool mirror);

#endif
