/* Erosion of a grid of heights by rivers and by rock that slides. */
#ifndef TY_GEOMETRY_EROSION_H
#define TY_GEOMETRY_EROSION_H

#include "geometry/elevations.h"

typedef struct ty_erosion {
    double amount; /* 1 for a mature landscape. */
    double talus;  /* The steepest slope of loose rock, in heights across the whole square. */
} ty_erosion;

/* Cuts valleys, through which every point drains to the edge. The edge and the large shapes stay,
 * and the heights keep within their range. It works in `scratch`. */
void ty_erode(ty_arena *scratch, ty_pool *pool, const ty_elevations *land,
              const ty_erosion *erosion);

#endif
