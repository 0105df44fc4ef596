/* Finds what ends the next flight of each walk. Each volume samples a free path of its own, and the
 * shortest counts: decomposition tracking (Kutz, Habel, Li and Novak 2017). */
#ifndef TY_RENDER_WALK_FLIGHT_H
#define TY_RENDER_WALK_FLIGHT_H

#include "render/walk/wavefront.h"

#define ty_flights_find TY_KERNEL(ty_flights_find)

/* Sets the wavefront's flights. */
void ty_flights_find(ty_wavefront *front);

#endif
