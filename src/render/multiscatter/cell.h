/* One cell of the picture, and how many walks it has had. */
#ifndef TY_RENDER_MULTISCATTER_CELL_H
#define TY_RENDER_MULTISCATTER_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/rgba.h"

typedef struct ty_cell {
    int x, y;
    uint64_t seed;
    size_t rays, walks;   /* So far. A ray that shows nothing counts as walks that found nothing. */
    double wanted;        /* The walks that it is to have. */
    double work_per_walk; /* In its band, in the last round. */
    bool shows_any;       /* Some ray has found a medium or a surface. */
    bool is_bent;         /* Some ray has found one by reflection or refraction. */
    double nearness;      /* The sum of the inverse depths of its walks, */
    double started;       /* and their number. */

    /* The walks that a key frame lends it, and the part of it that they cover. */
    double borrowed, covered;

    /* Sums over its walks: their deep light, and the diffuse grids' where they went deep. */
    ty_rgba deep, expected;
} ty_cell;

#endif
