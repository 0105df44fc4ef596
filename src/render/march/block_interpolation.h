/* Interpolates between the nodes of the screen cache for a whole block of pixels. */
#ifndef TY_RENDER_MARCH_BLOCK_INTERPOLATION_H
#define TY_RENDER_MARCH_BLOCK_INTERPOLATION_H

#include "render/march/node_buffer.h"
#include "render/surface/pixel_block.h"

/* Built for each instruction set. */
typedef struct ty_interpolation_kernels {
    /* Tries the levels from `coarsest` down, of a buffer of pinhole rays. Level 0 is left out if
     * its nodes are the pixels themselves. Returns the pixels that none of them serves. */
    ty_block_mask (*interpolate)(ty_node_buffer *buffer, int coarsest, const ty_pixel_block *block,
                                 ty_block_mask pixels, ty_block_radiance *found);
} ty_interpolation_kernels;

TY_DECLARE_KERNELS(ty_interpolation_kernels, ty_interpolation_kernels);

#endif
