#include "render/march/block_interpolation.h"

/* One quantity of a patch along a row of pixels. */
TY_INLINE ty_float8 along_row(ty_float8 first, ty_float8 slope, int quantity, ty_float8 across)
{
    return first[quantity] + slope[quantity] * across;
}

/* Returns those of the pixels whose lengths match, as in screen_cache.c. */
static ty_block_mask apply_patch(const ty_bilinear_patch *patch, int spacing,
                                 const ty_pixel_block *block, ty_block_mask pixels,
                                 ty_block_radiance *found)
{
    float per_pixel = 1 / (float)spacing;
    int x = block->x - (patch->x - TY_NODE_BUFFER_SIZE) * spacing,
        y = block->y - (patch->y - TY_NODE_BUFFER_SIZE) * spacing;
    ty_float8 across = ((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} + (float)x) * per_pixel;
    float low = (float)patch->lengths.low, high = (float)patch->lengths.high,
          margin = (float)patch->length_margin;
    ty_block_mask served = 0;
    for (ty_block_mask left = pixels; left;) {
        unsigned row = (unsigned)__builtin_ctzll(left) / TY_LANES;
        float down = (float)(y + (int)row) * per_pixel;
        ty_float8 first = patch->first + patch->down * down,
                  slope = patch->across + patch->cross_term * down;
        ty_float8 length = block->lengths[row],
                  inverse = along_row(first, slope, TY_INVERSE_LENGTH_LANE, across);
        ty_int32x8 lanes = ty_mask_of(ty_block_row(pixels, row)) &
                           (((length >= low) & (length <= high)) |
                            (ty_float8_abs(length * inverse - 1) <= margin * inverse));
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            ty_float8 *radiance = &found->radiance.rows[row].at[c],
                      *transmittance = &found->transmittance.rows[row].at[c];
            *radiance = ty_float8_pick(lanes, along_row(first, slope, TY_RADIANCE_LANE + c, across),
                                       *radiance);
            *transmittance = ty_float8_pick(
                lanes, along_row(first, slope, TY_TRANSMITTANCE_LANE + c, across), *transmittance);
        }
        served |= ty_block_mask_of(ty_mask_bits(lanes), row);
        left &= ~ty_block_mask_of(0xff, row);
    }
    return served;
}

/* The number of the node at or before a pixel. */
TY_INLINE int node_of(int pixel, int spacing)
{
    return spacing == 1 ? pixel + TY_NODE_BUFFER_SIZE
                        : (pixel + TY_NODE_BUFFER_SIZE * spacing) / spacing;
}

/* A bit for each of eight rows or columns, from the pixel `first` on, that the patch of a node
 * covers. */
TY_INLINE unsigned covered(int node, int level, int spacing, int first)
{
    int low = ((node & -(1 << level)) - TY_NODE_BUFFER_SIZE) * spacing - first,
        high = low + (spacing << level);
    return (high < TY_LANES ? 1u << high : 1u << TY_LANES) - (low > 0 ? 1u << low : 1);
}

TY_INLINE ty_block_mask rectangle_of(unsigned columns, unsigned rows)
{
    const ty_block_mask first_column = 0x0101010101010101;
    return (first_column >> (TY_BLOCK_ROWS - __builtin_popcount(rows)) * TY_LANES) * columns
           << __builtin_ctz(rows) * TY_LANES;
}

static ty_block_mask interpolate(ty_node_buffer *buffer, int coarsest, const ty_pixel_block *block,
                                 ty_block_mask pixels, ty_block_radiance *found)
{
    int spacing = buffer->marcher->spacing;
    for (int level = coarsest; level >= (spacing == 1); level--)
        for (ty_block_mask left = pixels; left;) {
            int first = __builtin_ctzll(left);
            int x = node_of(block->x + first % TY_LANES, spacing),
                y = node_of(block->y + first / TY_LANES, spacing);
            ty_block_mask own = left & rectangle_of(covered(x, level, spacing, block->x),
                                                    covered(y, level, spacing, block->y));
            const ty_bilinear_patch *patch = ty_node_buffer_patch(buffer, level, x, y);
            if (patch->smooth && patch->kind == TY_GLOBALLY_LIT)
                pixels &= ~apply_patch(patch, spacing, block, own, found);
            left &= ~own;
        }
    return pixels;
}

const ty_interpolation_kernels TY_KERNEL(ty_interpolation_kernels) = {interpolate};
