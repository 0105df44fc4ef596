/* All that a simulation's history depends on. Its lengths are cells, and its times are steps. */
#ifndef TY_FLUID_PLAN_H
#define TY_FLUID_PLAN_H

#include "base/digest.h"
#include "fluid/cells.h"
#include "geometry/solid.h"

typedef TY_LIST(uint32_t) ty_cell_list;

typedef struct ty_fluid_source {
    ty_cell_list cells;
    double rate;  /* At which its cells' density nears 1. */
    double until; /* When it stops. */
    bool blows;   /* Whether it sets the velocity. */
    ty_vec3 velocity;
} ty_fluid_source;

/* Balls that come and go at random, in which the flow is drawn towards a velocity. */
typedef struct ty_bubbles {
    int count;
    double radius;
    ty_vec3 velocity;
} ty_bubbles;

typedef struct ty_fluid_plan {
    ty_cells cells;
    bool open[3][2]; /* By axis and end. */
    ty_cell_list solid;
    TY_LIST(ty_fluid_source) sources;
    ty_vec3 wind;
    double buoyancy; /* Upward acceleration at a density of 1. */
    double settling, dissipation, diffusion, viscosity, vorticity;
    ty_bubbles bubbles;
    int seed;
    bool detailed; /* Whether it follows where its fluid came from, for detail to travel with. */
} ty_fluid_plan;

/* Adds the cells whose centres are inside a solid, when the cells fill `box`. */
void ty_cell_list_add(ty_arena *arena, ty_cell_list *list, const ty_cells *cells, ty_box box,
                      const ty_solid *solid);

ty_digest ty_fluid_plan_digest(const ty_fluid_plan *plan);

#endif
