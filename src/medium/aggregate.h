/* Many small containers, sampled together so that the cost of a picture hardly grows with their
 * number. They get no tables and no measured steps, a panel may cross their walls, and one deep
 * shadow map holds the optical depth of them all. Only the froxel integrator asks for this. */
#ifndef TY_MEDIUM_AGGREGATE_H
#define TY_MEDIUM_AGGREGATE_H

#include "medium/media.h"

/* If the finite containers are more than a few, marks all but those that are far larger than the
 * rest, and sets their media's steps. `fineness` is 1 at the default tolerance. */
void ty_aggregate_choose(ty_arena *scratch, ty_media *media, double fineness);

#endif
