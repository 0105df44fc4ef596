/* A running simulation: the stable fluids of Stam (1999), in cells and steps. */
#ifndef TY_FLUID_FLOW_H
#define TY_FLUID_FLOW_H

#include "fluid/plan.h"
#include "fluid/pressure.h"

/* Detail is an advected texture (Neyret, 2003): it is read where the fluid came from. That mapping
 * distorts with time, so there are two layers, which are reset in turn. */
enum { TY_DETAIL_LAYERS = 2, TY_LAYER_STEPS = 24 };

/* What the flow carries. */
typedef struct ty_advected {
    float *density;                             /* From 0 to 1. */
    ty_float4 *displacements[TY_DETAIL_LAYERS]; /* How far each cell's fluid has come; NULL without
                                                   detail. */
} ty_advected;

typedef struct ty_flow {
    const ty_fluid_plan *plan; /* Whoever uses the flow sets these two. */
    ty_pool *pool;

    /* The state, on which alone the next step depends. */
    int steps;
    float *velocity[3], *pressure;
    ty_advected advected;

    /* What follows from the plan. */
    ty_cells cells;
    float *fluid;   /* 1 in each cell that is neither solid nor a ghost cell. */
    float *free[3]; /* 1 on each face whose velocity is not held by a wall or the wind. */
    ty_pressure_solver *pressure_solver;

    /* Working space. */
    ty_advected next;
    float *spare[2];
    ty_float4 *centred, *paths[2];
} ty_flow;

/* Call ty_flow_start() next, or load a state. */
ty_flow *ty_flow_create(ty_arena *arena, const ty_fluid_plan *plan);

void ty_flow_start(ty_flow *flow);
void ty_flow_step(ty_flow *flow);

/* The advected fields after a part of the next step, in the flow's working space. The state is left
 * alone. */
const ty_advected *ty_flow_look_ahead(ty_flow *flow, double part);

/* How many steps a layer has been followed for, at a time. */
static inline double ty_layer_age(int layer, double time)
{
    return fmod(time + (double)(layer * TY_LAYER_STEPS) / TY_DETAIL_LAYERS, TY_LAYER_STEPS);
}

#endif
