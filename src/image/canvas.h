/* A picture in the making. It holds the samples that its file will, and knows which tiles are done.
 */
#ifndef TY_IMAGE_CANVAS_H
#define TY_IMAGE_CANVAS_H

#include <stdatomic.h>

#include "image/layers.h"
#include "image/quantizer.h"
#include "image/tone_map.h"

enum { TY_FLOAT_BITS = 32, TY_DITHER_NOISE = 1 };

/* A pixel is grey or red, green and blue; then alpha; then its layers. */
typedef struct ty_layout {
    int width, height;
    ty_rect region; /* The rest stays zero. */

    /* 8; 16 with the high byte first; or floats, whose colour stays weighted by alpha. */
    unsigned bits;
    bool grey, alpha;

    /* For floats: whether there are layers. With names they are a whole ty_pixel_layers. With NULL
     * they are its ty_aov alone, which is all that shards and checkpoints before version 3 hold. */
    bool aovs;
    const ty_layer_names *layers;

    int dither; /* For 8 bits: 0, TY_DITHER_NOISE, or the side of a Bayer matrix up to 4. */
    ty_transfer working; /* The curve of the values given; with none, they are stored as is. */
    ty_transfer file;
    ty_display display; /* For whole numbers and for previews. Floats are never tone mapped. */
    bool positive;      /* Floats are kept finite and not negative. */
} ty_layout;

/* The bytes of a pixel's layers. */
static inline size_t ty_layout_layers_size(const ty_layout *layout)
{
    return !layout->aovs    ? 0
           : layout->layers ? ty_pixel_layers_size(layout->layers)
                            : sizeof(ty_aov);
}

typedef struct ty_canvas {
    ty_layout layout;
    ty_sunlight sun; /* It is set before any tile is written. */
    size_t channels, pixel_size, row_size;
    uint8_t *bytes;  /* Row after row. NULL in a sparse canvas, which has the next two instead. */
    uint8_t **tiles; /* Each is NULL, or has room for a whole tile. */
    ty_arena *arena;
    size_t columns, tile_count; /* Tiles are numbered row after row. */
    atomic_size_t *missing;     /* Each tile's pixels that are still to come. */
    const ty_quantizer *quantizer;
} ty_canvas;

ty_canvas *ty_canvas_create(ty_arena *arena, const ty_layout *layout);

/* The same, but `bytes` is left for the caller to provide, zeroed. */
ty_canvas *ty_canvas_plan(ty_arena *arena, const ty_layout *layout);

/* The same for some tiles alone, as a shard has. It cannot be written as a picture. */
ty_canvas *ty_canvas_create_sparse(ty_arena *arena, const ty_layout *layout);

/* Makes room for a tile in such a canvas, before any of it is stored. */
void ty_canvas_make_room(ty_canvas *canvas, size_t tile);

/* The part of the region in a tile, which may be empty. */
ty_rect ty_canvas_tile(const ty_canvas *canvas, size_t tile);

/* The tile that an area lies in. */
size_t ty_canvas_tile_at(const ty_canvas *canvas, ty_rect area);

static inline bool ty_canvas_has(const ty_canvas *canvas, size_t tile)
{
    return canvas->missing[tile] == 0;
}

static inline uint8_t *ty_canvas_at(const ty_canvas *canvas, int x, int y)
{
    size_t column = (size_t)x, row = (size_t)y;
    if (!canvas->tiles)
        return canvas->bytes + row * canvas->row_size + column * canvas->pixel_size;
    return canvas->tiles[row / TY_TILE_SIZE * canvas->columns + column / TY_TILE_SIZE] +
           (row % TY_TILE_SIZE * TY_TILE_SIZE + column % TY_TILE_SIZE) * canvas->pixel_size;
}

/* Threads may store different pixels at once, and meanwhile read the tiles that are done. */
void ty_canvas_store(ty_canvas *canvas, const ty_film_tile *film_tile);

/* What a canvas of floats holds for an amount of light. */
float ty_canvas_limit(const ty_canvas *canvas, double light);

/* A tile's samples as they are held, row after row with no gaps. */
size_t ty_canvas_tile_size(const ty_canvas *canvas, size_t tile);
void ty_canvas_set_tile(ty_canvas *canvas, size_t tile, const uint8_t *bytes);

/* Scales what is done so far to another size, in sRGB of three bytes a pixel, over black. */
void ty_canvas_preview(const ty_canvas *canvas, int width, int height, uint8_t *rgb);

#endif
