/* The pinhole rays through the centres of 8 by 8 pixels, with a vector for each row. Blocks are
 * aligned to the top left of the whole picture. */
#ifndef TY_RENDER_SURFACE_PIXEL_BLOCK_H
#define TY_RENDER_SURFACE_PIXEL_BLOCK_H

#include "base/nodes.h"
#include "image/pixel.h"
#include "render/scene/camera.h"
#include "render/scene/segment.h"
#include "scene/scene.h"

enum { TY_BLOCK_ROWS = TY_LANES, TY_BLOCK_PIXELS = TY_BLOCK_ROWS * TY_LANES };

/* A bit for each pixel, row after row. */
typedef uint64_t ty_block_mask;

static inline unsigned ty_block_row(ty_block_mask mask, unsigned row)
{
    return mask >> row * TY_LANES & 0xff;
}

static inline ty_block_mask ty_block_mask_of(unsigned lanes, unsigned row)
{
    return (ty_block_mask)lanes << row * TY_LANES;
}

/* These loop over the rows that have any pixel in a mask, and over those pixels. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `row` and `lane` are declared here. */
#define TY_EACH_ROW(row, mask)                         \
    for (unsigned row = 0; row < TY_BLOCK_ROWS; row++) \
        if (ty_block_row(mask, row))
#define TY_EACH_PIXEL(row, lane, mask) \
    TY_EACH_ROW (row, mask)            \
        TY_EACH_LANE (lane, ty_block_row(mask, row))
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct ty_pixel_block {
    int x, y;                         /* Of its first pixel. */
    ty_float8 lengths[TY_BLOCK_ROWS]; /* To the first surface; INFINITY for none. */

    /* Where there is one, which the global lights shine on: a point just clear of it, and its
     * normal on that side. */
    ty_nodes points[TY_BLOCK_ROWS];
    ty_vec8 normals[TY_BLOCK_ROWS];
} ty_pixel_block;

static inline ty_rect ty_block_area(const ty_pixel_block *block)
{
    return (ty_rect){block->x, block->y, block->x + TY_LANES, block->y + TY_BLOCK_ROWS};
}

/* A colour for each pixel. */
typedef struct ty_block_colors {
    ty_vec8 rows[TY_BLOCK_ROWS];
} ty_block_colors;

/* A ty_segment_radiance for each pixel. */
typedef struct ty_block_radiance {
    ty_block_colors radiance, transmittance;
} ty_block_radiance;

static inline void ty_block_radiance_set(ty_block_radiance *all, unsigned row, unsigned lane,
                                         ty_segment_radiance own)
{
    ty_vec8_set_color(&all->radiance.rows[row], lane, ty_rgba_of(&own.radiance));
    ty_vec8_set_color(&all->transmittance.rows[row], lane, ty_rgba_of(&own.transmittance));
}

static inline ty_segment ty_block_segment(const ty_pixel_block *block, const ty_camera *camera,
                                          unsigned row, unsigned lane)
{
    ty_segment segment = {.length = block->lengths[row][lane],
                          .path = 1,
                          .hidden = TY_OBJECT_NO_IMAGE,
                          .weight = 1,
                          .x = block->x + 0.5 + lane,
                          .y = block->y + 0.5 + row};
    ty_camera_ray(camera, segment.x, segment.y, &segment.ray);
    return segment;
}

#endif
