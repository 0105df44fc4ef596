/* Round bulges with creases between them, as rising cloud has: the cellular noise of Worley (1996),
 * in a table that tiles space. Reading it is many times quicker than finding the nearest cell. */
#ifndef TY_FIELD_NOISE_BILLOWS_H
#define TY_FIELD_NOISE_BILLOWS_H

#include "grid/grid.h"

/* The larger bulges across the table. */
enum { TY_BILLOWS_PERIOD = 6 };

/* The voxels across it. */
enum { TY_BILLOWS_SIDE = TY_PERIODIC_SIDE };

/* Its values span the range from 0, in the deepest crease, to 1. The build makes it, with
 * tabulate_billows.c. */
extern const ty_grid ty_billows;

#endif
