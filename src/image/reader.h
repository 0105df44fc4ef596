/* What the readers of image and grid files share. */
#ifndef TY_IMAGE_READER_H
#define TY_IMAGE_READER_H

#include "image/image.h"

typedef struct ty_reader {
    FILE *file;
    ty_arena *arena;  /* For the result. */
    ty_arena scratch; /* Freed when reading ends. */
    void *result;
} ty_reader;

/* Fills `reader->result`, or fails through the arena's trap. */
typedef void ty_decoder(ty_reader *reader);

/* Opens the file, decodes it into `result` and closes it. A failure's reason gains the path and
 * `kind`, which says what the file is for. */
void ty_reader_run(ty_arena *arena, const char *kind, const char *path, ty_decoder *decode,
                   void *result);

/* Reads exactly `size` bytes, or fails. */
void ty_reader_take(ty_reader *reader, void *bytes, size_t size);

/* Zeroed room for the samples of an image whose size, channels and max are set. */
unsigned char *ty_reader_allocate_samples(ty_reader *reader, ty_image *image);

/* The result of both is a ty_image. */
ty_decoder ty_png_decode, ty_jpeg_decode;

#endif
