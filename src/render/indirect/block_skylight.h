/* Blends the records of sky light for a whole block of pixels. */
#ifndef TY_RENDER_INDIRECT_BLOCK_SKYLIGHT_H
#define TY_RENDER_INDIRECT_BLOCK_SKYLIGHT_H

#include "base/simd.h"
#include "render/indirect/irradiance_cache.h"
#include "render/surface/hooks.h"

/* Built for each instruction set. */
typedef struct ty_block_skylight_kernels {
    /* Stores ty_irradiance_on() of the blend of records that have no flatness or owner. Returns the
     * pixels at which none is valid. */
    ty_block_mask (*blend)(const ty_irradiance_cache *records, const ty_pixel_block *block,
                           ty_block_mask pixels, ty_block_colors *found);
} ty_block_skylight_kernels;

TY_DECLARE_KERNELS(ty_block_skylight_kernels, ty_block_skylight_kernels);

/* Records whose weights add up to less than this count as none. */
#define TY_LEAST_BLEND_WEIGHT 1e-6f

#endif
