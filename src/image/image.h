/* A picture as its file stores it. It is immutable once read. */
#ifndef TY_IMAGE_IMAGE_H
#define TY_IMAGE_IMAGE_H

#include "base/arena.h"
#include "image/transfer.h"

enum { TY_IMAGE_MAX_PIXELS = 1 << 30, TY_PALETTE_SIZE = 256 };

/* Stored numbers, from 0 to the image's `max`. Colour is not multiplied by alpha. */
typedef union ty_texel {
    struct {
        uint16_t r, g, b, alpha;
    };
    uint16_t at[4];
} ty_texel;

typedef struct ty_image {
    size_t width, height;    /* At least 1. */
    unsigned channels;       /* 1 grey or palette index, 2 grey and alpha, 3 RGB, 4 RGBA. */
    unsigned max;            /* 255 for samples of uint8_t, 65535 for uint16_t. */
    const void *samples;     /* Rows from the top down, with no padding. */
    const ty_texel *palette; /* NULL, or TY_PALETTE_SIZE entries. */
    unsigned palette_size;   /* How many of them the file defines. */
    bool has_alpha;          /* In a channel or in the palette. */
    ty_transfer transfer;    /* What the file states: TY_TRANSFER_NONE if it is untagged. */
} ty_image;

/* Reads a file in the format that its first bytes announce. Fails with a reason that names the path
 * if that is unknown, or the file is damaged. */
const ty_image *ty_image_read(ty_arena *arena, const char *path);

static inline size_t ty_image_row_size(const ty_image *image)
{
    return image->width * image->channels * (image->max > UINT8_MAX ? 2 : 1);
}

/* One stored number; channel 0 of a palette image is the index. Row 0 is the top. */
static inline unsigned ty_image_sample(const ty_image *image, size_t x, size_t y, unsigned channel)
{
    size_t at = (y * image->width + x) * image->channels + channel;
    return image->max > UINT8_MAX ? ((const uint16_t *)image->samples)[at]
                                  : ((const uint8_t *)image->samples)[at];
}

/* A pixel of any layout as red, green, blue and alpha. */
static inline ty_texel ty_image_texel(const ty_image *image, size_t x, size_t y)
{
    if (image->palette)
        return image->palette[ty_image_sample(image, x, y, 0)];
    ty_texel texel;
    for (unsigned i = 0; i < 3; i++)
        texel.at[i] = (uint16_t)ty_image_sample(image, x, y, image->channels < 3 ? 0 : i);
    texel.alpha = (uint16_t)(image->has_alpha ? ty_image_sample(image, x, y, image->channels - 1)
                                              : image->max);
    return texel;
}

#endif
