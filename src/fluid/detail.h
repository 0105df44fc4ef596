/* The grid that is rendered: a flow's density, with detail finer than its cells. */
#ifndef TY_FLUID_DETAIL_H
#define TY_FLUID_DETAIL_H

#include "fluid/flow.h"
#include "grid/grid.h"

typedef struct ty_detail {
    double amount; /* 1 is a cloud's. */
    int fineness;  /* Voxels along a cell. */
} ty_detail;

/* `advected` is the flow's at that time, in steps. Without a detailed plan, a voxel is a cell. Uses
 * the flow's working space. */
const ty_grid *ty_detail_grid(ty_arena *arena, const ty_flow *flow, const ty_advected *advected,
                              double time, ty_detail detail);

#endif
