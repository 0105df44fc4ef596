/* PNG output that is compressed while the rest of the picture is still being made. */
#ifndef TY_IMAGE_PNG_WRITE_H
#define TY_IMAGE_PNG_WRITE_H

#include "base/arena.h"
#include "image/pixel.h"
#include "image/transfer.h"

typedef struct ty_png_format {
    size_t width, height;
    unsigned bits; /* 8 or 16. */
    bool alpha;
    ty_transfer working; /* The curve of the values given; with none, they are stored as is. */
    ty_transfer file;    /* The curve that the file states. */
} ty_png_format;

typedef struct ty_png_writer ty_png_writer;

/* Every writer must be closed. */
ty_png_writer *ty_png_open(ty_arena *arena, FILE *out, const ty_png_format *format);

/* Stores `count` pixels from (x, y) rightwards. Threads may store different pixels at once. */
void ty_png_store(ty_png_writer *writer, size_t x, size_t y, const ty_pixel *pixels, size_t count);

/* Announces that rows `top` to `bottom` - 1 are stored. Any thread may call, in any order; the
 * caller that finds the next rows ready writes them, and no other waits for it. The bytes do not
 * depend on the order. Returns false once writing has failed. */
bool ty_png_finish_rows(ty_png_writer *writer, size_t top, size_t bottom);

/* Frees what is not in the arena. Returns why writing failed, or NULL if it did not. The file is
 * whole and flushed if every row was finished. */
const char *ty_png_close(ty_png_writer *writer);

#endif
