/* A running simulation: the stable fluids of Stam (1999), in cells and steps. */
#ifndef TY_FLUID_FLOW_H
#define TY_FLUID_FLOW_H

#include "fluid/plan.h"
#include "fluid/pressure.h"

/* Detail is read where the fluid came from (Neyret, 2003). That grows too twisted in time, so there
 * are two trails, which start afresh in turn. */
enum { TY_TRAILS = 2, TY_TRAIL_STEPS = 24 };

/* What the flow carries. */
typedef struct ty_load {
    float *density;               /* From 0 to 1. */
    ty_float4 *trails[TY_TRAILS]; /* How far each cell's fluid has come; NULL without detail. */
} ty_load;

typedef struct ty_flow {
    const ty_fluid_plan *plan; /* Whoever uses the flow sets these two. */
    ty_pool *pool;

    /* The state, on which alone the next step depends. */
    int steps;
    float *velocity[3], *pressure;
    ty_load load;

    /* What follows from the plan. */
    ty_cells cells;
    float *fluid;   /* 1 in each cell that is neither solid nor a ghost. */
    float *free[3]; /* 1 on each face whose velocity is not held by a wall or the wind. */
    ty_projector *projector;

    /* Working space. */
    ty_load next;
    float *spare[2];
    ty_float4 *centred, *paths[2];
} ty_flow;

/* Call ty_flow_start() next, or load a state. */
ty_flow *ty_flow_create(ty_arena *arena, const ty_fluid_plan *plan);

void ty_flow_start(ty_flow *flow);
void ty_flow_step(ty_flow *flow);

/* The load after a part of the next step, in the flow's working space. The state is left alone. */
const ty_load *ty_flow_look_ahead(ty_flow *flow, double part);

/* How many steps a trail has been followed for, at a time. */
static inline double ty_trail_age(int trail, double time)
{
    return fmod(time + (double)(trail * TY_TRAIL_STEPS) / TY_TRAILS, TY_TRAIL_STEPS);
}

#endif
