/* Sorts the walks by what ends their flights, so that the lanes of a packet all have the same work
 * to do. */
#ifndef TY_RENDER_WALK_SORTING_H
#define TY_RENDER_WALK_SORTING_H

#include "render/walk/wavefront.h"

#define ty_walks_sort TY_KERNEL(ty_walks_sort)

/* It moves their rays and flights too, and leaves out the walks that have ended. */
void ty_walks_sort(ty_wavefront *front);

#endif
