/* Where water runs on a grid of heights. It leaves at the edges. */
#ifndef TY_GEOMETRY_DRAINAGE_H
#define TY_GEOMETRY_DRAINAGE_H

#include <stdint.h>

#include "geometry/elevations.h"

/* Some points, each before its receiver. */
typedef struct ty_flow_order {
    uint32_t *points;
    size_t count;
} ty_flow_order;

typedef struct ty_drainage {
    /* By point. */
    uint8_t *ways;   /* To the neighbour that it drains to; TY_NO_WAY at the edge and in a pit. */
    float *areas;    /* The number of points that drain through it. */
    uint8_t *donors; /* The neighbours whose water it still awaits, while that is routed. */
    uint32_t *room;  /* For the list of the rivers. */

    /* A point is listed with its strip if all its water comes from that strip, and else with the
     * rivers. So strips depend on the rivers, but not on each other. */
    ty_flow_order *strips, rivers;
} ty_drainage;

/* The ways to a point's eight neighbours, and then to itself. */
enum { TY_NO_WAY = 8 };

static inline size_t ty_neighbour(const ty_elevations *land, size_t at, int way)
{
    static const int across[] = {1, 0, -1, 0, 1, -1, -1, 1, 0};
    static const int down[] = {0, 1, 0, -1, 1, 1, -1, -1, 0};
    return at + (size_t)(down[way] * (ptrdiff_t)land->columns + across[way]);
}

/* In cells. */
static inline float ty_way_length(int way)
{
    static const float lengths[] = {1, 1, 1, 1, 1.4142f, 1.4142f, 1.4142f, 1.4142f, 1};
    return lengths[way];
}

ty_drainage ty_drainage_create(ty_arena *arena, ty_pool *pool, const ty_elevations *land);

/* Sends each point's water down a steep way. The seed varies the choice among nearly equal ones, so
 * that rivers do not follow the grid. */
void ty_drainage_route(ty_drainage *drainage, ty_pool *pool, const ty_elevations *land,
                       uint64_t seed);

#endif
