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
    size_t rays, walks; /* So far. A ray that shows nothing counts as walks that found nothing. */
    double wanted;      /* The walks that it is to have. */
    bool shows_any;     /* Some ray has found a medium or a surface. */

    /* Sums over its walks: their deep light, and the diffuse grids' where they went deep. */
    ty_rgba deep, expected;
} ty_cell;

#endif
