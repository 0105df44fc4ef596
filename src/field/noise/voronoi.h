/* The distances from a point to the nearest of the lattice's random points, one in each cell. As in
 * POV-Ray, the cells tried are those up to 2 away that are 2 away on one axis at most. */
#ifndef TY_FIELD_NOISE_VORONOI_H
#define TY_FIELD_NOISE_VORONOI_H

#include <stddef.h>

#include "field/noise/lattice.h"

typedef struct ty_voronoi {
    const ty_lattice *lattice;
    double metric, offset;
    size_t wanted; /* How many of the nearest points matter: 1 to 3. */
} ty_voronoi;

#endif
