/* A TIFF file that is being read. */
#ifndef TY_IMAGE_TIFF_DECODER_H
#define TY_IMAGE_TIFF_DECODER_H

#include <tiffio.h>

#include "base/shared_library.h"
#include "image/reader.h"
#include "image/tiff_samples.h"

/* Pixels in a byte of the file. */
enum { TY_TIFF_MOST_PACKING = 1 << 16 };

#define TY_TIFF_FUNCTIONS(X)                \
    X(TIFFCleanup)                          \
    X(TIFFComputeStrip)                     \
    X(TIFFComputeTile)                      \
    X(TIFFFdOpenExt)                        \
    X(TIFFFieldPassCount)                   \
    X(TIFFFindField)                        \
    X(TIFFGetField)                         \
    X(TIFFGetFieldDefaulted)                \
    X(TIFFGetStrileByteCountWithErr)        \
    X(TIFFIsTiled)                          \
    X(TIFFOpenOptionsAlloc)                 \
    X(TIFFOpenOptionsFree)                  \
    X(TIFFOpenOptionsSetErrorHandlerExtR)   \
    X(TIFFOpenOptionsSetMaxSingleMemAlloc)  \
    X(TIFFOpenOptionsSetWarningHandlerExtR) \
    X(TIFFReadEncodedStrip)                 \
    X(TIFFReadEncodedTile)                  \
    X(TIFFReadRGBAImageOriented)

typedef struct ty_tiff_decoder {
    ty_reader *reader;
    ty_image *image;
    struct {
        TY_TIFF_FUNCTIONS(TY_LIBRARY_MEMBER)
    } libtiff;
    TIFF *tiff;
    char reason[256]; /* libtiff's latest error. */

    uint32_t width, height; /* As stored, before the picture is turned upright. */
    uint16_t orientation, photometric, sample_count;
    ty_tiff_sample_type type;
    double no_data; /* NaN for none. */
    void *samples;
} ty_tiff_decoder;

static inline void ty_tiff_check(const ty_tiff_decoder *self, bool succeeded)
{
    if (!succeeded)
        ty_reader_fail(self->reader, "it is damaged, or of a kind that libtiff cannot read%s%s",
                       *self->reason ? ": " : "", self->reason + strspn(self->reason, ": "));
}

static inline uint16_t ty_tiff_short_tag(const ty_tiff_decoder *self, uint32_t tag)
{
    uint16_t value = 0;
    self->libtiff.TIFFGetFieldDefaulted(self->tiff, tag, &value);
    return value;
}

static inline uint32_t ty_tiff_long_tag(const ty_tiff_decoder *self, uint32_t tag)
{
    uint32_t value = 0;
    self->libtiff.TIFFGetFieldDefaulted(self->tiff, tag, &value);
    return value;
}

/* The number of a stored pixel in the upright picture. */
static inline size_t ty_tiff_upright(const ty_tiff_decoder *self, size_t x, size_t y)
{
    int corner = (self->orientation - 1) % 4; /* Where the file starts, clockwise from top left. */
    bool transposed = self->orientation >= ORIENTATION_LEFTTOP;
    size_t column = transposed ? y : x, row = transposed ? x : y;
    column = corner == 1 || corner == 2 ? self->image->width - 1 - column : column;
    row = corner >= 2 ? self->image->height - 1 - row : row;
    return row * self->image->width + column;
}

/* Reads a grey, RGB or palette picture, in which so many samples make a pixel's colour. */
void ty_tiff_read_numbers(ty_tiff_decoder *self, unsigned colors);

#endif
