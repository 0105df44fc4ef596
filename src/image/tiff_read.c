/* TIFF input, by libtiff: the first picture of a file. Grey, RGB and palette pictures keep their
 * numbers, and libtiff turns any other kind into 8-bit RGB. */
#include "config.h"
#include "image/reader.h"

#ifdef HAVE_TIFF
#include <unistd.h>

#include "base/monitor.h"
#include "image/tiff_decoder.h"

/* The handlers belong to one open file, and return 1 so that libtiff's global ones stay silent. */
TY_PRINTF(4, 0)
static int note_error(TIFF *tiff, void *context, const char *module, const char *format,
                      va_list arguments)
{
    (void)tiff, (void)module;
    ty_tiff_decoder *self = context;
    vsnprintf(self->reason, sizeof self->reason, format, arguments);
    return 1;
}

/* The warnings concern tags that libtiff does not know, as all of GeoTIFF's are. */
static int ignore(TIFF *tiff, void *context, const char *module, const char *format,
                  va_list arguments)
{
    (void)tiff, (void)context, (void)module, (void)format, (void)arguments;
    return 1;
}

/* libtiff is asked for the file's own orientation, so that it turns nothing. */
static void read_converted(ty_tiff_decoder *self)
{
    self->image->channels = 3;
    self->image->max = UINT8_MAX;
    uint8_t *samples = ty_reader_allocate_samples(self->reader, self->image, TY_TIFF_MOST_PACKING);
    uint32_t *packed =
        TY_NEW_ARRAY(&self->reader->scratch, uint32_t, (size_t)self->width * self->height);
    ty_tiff_check(self,
                  self->libtiff.TIFFReadRGBAImageOriented(self->tiff, self->width, self->height,
                                                          packed, self->orientation, true));
    for (size_t y = 0; y < self->height; y++)
        for (size_t x = 0; x < self->width; x++, packed++)
            for (unsigned c = 0; c < 3; c++)
                samples[3 * ty_tiff_upright(self, x, y) + c] = (uint8_t)(*packed >> 8 * c);
}

static ty_tiff_sample_type sample_type_of(const ty_tiff_decoder *self)
{
    unsigned format = ty_tiff_short_tag(self, TIFFTAG_SAMPLEFORMAT),
             bits = ty_tiff_short_tag(self, TIFFTAG_BITSPERSAMPLE);
    if (format == SAMPLEFORMAT_IEEEFP ? bits != 16 && bits != 32 && bits != 64
                                      : bits < 1 || bits > 32 || format > SAMPLEFORMAT_VOID)
        ty_reader_fail(self->reader, "its samples are neither whole numbers of up to 32 bits nor "
                                     "floats of 16, 32 or 64");
    return (ty_tiff_sample_type){bits, format == SAMPLEFORMAT_INT, format == SAMPLEFORMAT_IEEEFP};
}

/* How many of a pixel's samples make its colour, or 0 if libtiff must convert them. */
static unsigned colors_of(const ty_tiff_decoder *self)
{
    switch (self->photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MINISWHITE: return 1;
    case PHOTOMETRIC_RGB: return self->sample_count >= 3 ? 3 : 1;
    case PHOTOMETRIC_PALETTE:
        if (self->type.bits > 8 || self->type.is_signed)
            ty_reader_fail(self->reader, "a palette's indices must be unsigned, of up to 8 bits");
        return 1;
    default: return 0;
    }
}

static void read_picture(void *context)
{
    ty_tiff_decoder *self = context;
    self->width = ty_tiff_long_tag(self, TIFFTAG_IMAGEWIDTH);
    self->height = ty_tiff_long_tag(self, TIFFTAG_IMAGELENGTH);
    self->orientation = ty_tiff_short_tag(self, TIFFTAG_ORIENTATION);
    self->sample_count = ty_tiff_short_tag(self, TIFFTAG_SAMPLESPERPIXEL);
    self->type = sample_type_of(self);
    if (!self->libtiff.TIFFGetField(self->tiff, TIFFTAG_PHOTOMETRIC, &self->photometric))
        self->photometric = PHOTOMETRIC_RGB;

    /* As in POV-Ray, whole numbers are in the scene's own curve. */
    bool transposed = self->orientation >= ORIENTATION_LEFTTOP;
    *self->image = (ty_image){.width = transposed ? self->height : self->width,
                              .height = transposed ? self->width : self->height,
                              .is_raw = true};
    unsigned colors = colors_of(self);
    if (colors > 0)
        ty_tiff_read_numbers(self, colors);
    else
        read_converted(self);
}

void ty_tiff_decode(ty_reader *reader)
{
    ty_shared_library library = ty_shared_library_load(reader->arena->errors, TIFF_SONAME);
    ty_tiff_decoder self = {reader, reader->result,
                            .libtiff = {TY_TIFF_FUNCTIONS(TY_LIBRARY_FIND)}};
    TIFFOpenOptions *options = self.libtiff.TIFFOpenOptionsAlloc();
    ty_tiff_check(&self, options != NULL);
    self.libtiff.TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, &self);
    self.libtiff.TIFFOpenOptionsSetWarningHandlerExtR(options, ignore, NULL);
    self.libtiff.TIFFOpenOptionsSetMaxSingleMemAlloc(options,
                                                     (tmsize_t)reader->size * 16 + (1 << 28));
    lseek(fileno(reader->file), 0, SEEK_SET);
    self.tiff =
        self.libtiff.TIFFFdOpenExt(fileno(reader->file), "", "rm", options); /* Not mapped. */
    self.libtiff.TIFFOpenOptionsFree(options);
    ty_tiff_check(&self, self.tiff != NULL);

    bool decoded = ty_protect(reader->arena->errors, read_picture, &self);
    self.libtiff.TIFFCleanup(self.tiff); /* It leaves the file open. */
    if (!decoded)
        ty_fail_again(reader->arena->errors);
}
#else
void ty_tiff_decode(ty_reader *reader)
{
    ty_reader_fail(reader, "this Tyndall was built without TIFF (libtiff-dev)");
}
#endif
