/* What a renderer hands to the writer of a file. */
#ifndef TY_IMAGE_PIXEL_H
#define TY_IMAGE_PIXEL_H

#include "base/color.h"

/* The scene's own numbers: unclipped, with no curve applied, and already weighted by alpha. */
typedef struct ty_pixel {
    ty_rgb rgb;
    float alpha; /* 1 unless the picture has an alpha channel. */
} ty_pixel;

#endif
