/* The strips and tiles of a TIFF file whose numbers are kept as they are, with voids filled. */
#include "config.h"
#include "image/reader.h"

#ifdef HAVE_TIFF
#include <stdlib.h>

#include "base/monitor.h"
#include "base/vector.h"
#include "image/tiff_decoder.h"
#include "image/voids.h"

/* In bytes: a tile may be this much larger than its picture. */
enum { LARGEST_SPARE_TILE = 1 << 24 };

/* Programs mark voids with the largest floats, and state that value to a few digits, if at all. */
static const double largest_value = 1e30;

/* GDAL states it as text. libtiff passes a length with a tag that it does not know. Without the
 * tag, the lowest signed number is taken for a void, as in SRTM. */
static double no_data_of(const ty_tiff_decoder *self)
{
    const TIFFField *field =
        self->libtiff.TIFFFindField(self->tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    uint32_t length = 32;
    const char *text = NULL;
    if (field && self->libtiff.TIFFFieldPassCount(field))
        self->libtiff.TIFFGetField(self->tiff, TIFFTAG_GDAL_NODATA, &length, &text);
    else if (field)
        self->libtiff.TIFFGetField(self->tiff, TIFFTAG_GDAL_NODATA, &text);
    if (!text)
        return self->type.is_signed && self->type.bits >= 16 ? -exp2(self->type.bits - 1) : NAN;
    double value = strtod(ty_arena_format(&self->reader->scratch, "%.*s", (int)length, text), NULL);
    bool single = self->type.is_float && self->type.bits == 32 && fabs(value) < largest_value;
    return single ? (float)value : value;
}

static void store(const ty_tiff_decoder *self, size_t pixel, unsigned channel, double value)
{
    const ty_image *image = self->image;
    size_t at = pixel * image->channels + channel;
    if (image->is_float) {
        bool is_void = !(fabs(value) < largest_value) || value == self->no_data;
        ((float *)self->samples)[at] = !is_void              ? (float)(value / image->white_height)
                                       : image->channels > 1 ? 0
                                                             : NAN;
        return;
    }
    unsigned level = (uint32_t)value >> (self->type.bits > 16 ? self->type.bits - 16 : 0);
    if (self->photometric == PHOTOMETRIC_MINISWHITE && channel == 0)
        level = image->max - level;
    if (image->max > UINT8_MAX)
        ((uint16_t *)self->samples)[at] = (uint16_t)level;
    else
        ((uint8_t *)self->samples)[at] = (uint8_t)level;
}

/* A strip or a tile, of all the channels or of one. */
typedef struct block {
    uint32_t left, top, width, height;
    unsigned first_channel, channels;
    size_t row_size, size;
    uint8_t *bytes;
} block;

static block block_of(const ty_tiff_decoder *self, bool planar)
{
    bool tiled = self->libtiff.TIFFIsTiled(self->tiff);
    block own = {.width = tiled ? ty_tiff_long_tag(self, TIFFTAG_TILEWIDTH) : self->width,
                 .height = tiled ? ty_tiff_long_tag(self, TIFFTAG_TILELENGTH)
                                 : (uint32_t)ty_min(ty_tiff_long_tag(self, TIFFTAG_ROWSPERSTRIP),
                                                    self->height),
                 .channels = planar ? 1 : self->sample_count};
    double row_size = ceil((double)own.width * own.channels * self->type.bits / 8);
    double whole = (double)ty_image_row_size(self->image) * (double)self->image->height;
    ty_tiff_check(self, row_size * own.height > 0 &&
                            row_size * own.height <= 16 * whole + LARGEST_SPARE_TILE);
    own.row_size = (size_t)row_size;
    own.size = own.row_size * own.height;
    own.bytes = ty_arena_alloc(&self->reader->scratch, own.size, 1);
    return own;
}

/* Returns false for one that the file leaves out, as GDAL may if it holds no data. */
static bool load(const ty_tiff_decoder *self, const block *own)
{
    TIFF *tiff = self->tiff;
    uint16_t plane = (uint16_t)own->first_channel;
    uint32_t number = self->libtiff.TIFFIsTiled(tiff)
                          ? self->libtiff.TIFFComputeTile(tiff, own->left, own->top, 0, plane)
                          : self->libtiff.TIFFComputeStrip(tiff, own->top, plane);
    int failed = 0;
    if (self->libtiff.TIFFGetStrileByteCountWithErr(tiff, number, &failed) == 0 && !failed)
        return false;
    tmsize_t size = (self->libtiff.TIFFIsTiled(tiff) ? self->libtiff.TIFFReadEncodedTile
                                                     : self->libtiff.TIFFReadEncodedStrip)(
        tiff, number, own->bytes, (tmsize_t)own->size);
    ty_tiff_check(self, (double)size >=
                            (double)own->row_size * ty_min(own->height, self->height - own->top));
    return true;
}

static void read_block(const ty_tiff_decoder *self, const block *own)
{
    bool present = load(self, own);
    double absent = isnan(self->no_data) || !self->image->is_float ? 0 : NAN;
    for (size_t y = 0; y < own->height && own->top + y < self->height; y++) {
        ty_check_cancel(self->reader->arena->errors);
        const uint8_t *row = own->bytes + y * own->row_size;
        for (size_t x = 0; x < own->width && own->left + x < self->width; x++)
            for (unsigned c = 0; c < own->channels && c < self->image->channels; c++)
                store(self, ty_tiff_upright(self, own->left + x, own->top + y),
                      own->first_channel + c,
                      present ? ty_tiff_sample(self->type, row, x * own->channels + c) : absent);
    }
}

static void read_blocks(const ty_tiff_decoder *self)
{
    bool planar = ty_tiff_short_tag(self, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    block own = block_of(self, planar);
    for (; own.first_channel < (planar ? self->image->channels : 1); own.first_channel++)
        for (own.top = 0; own.top < self->height; own.top += own.height)
            for (own.left = 0; own.left < self->width; own.left += own.width)
                read_block(self, &own);
}

/* Some old programs wrote 8 bits where the format asks for 16. */
static void read_palette(const ty_tiff_decoder *self)
{
    const uint16_t *maps[3];
    ty_tiff_check(self, self->libtiff.TIFFGetField(self->tiff, TIFFTAG_COLORMAP, &maps[0], &maps[1],
                                                   &maps[2]));
    unsigned count = 1u << self->type.bits, any = 0;
    for (unsigned i = 0; i < count; i++)
        any |= maps[0][i] | maps[1][i] | maps[2][i];
    ty_texel *palette = TY_NEW_ARRAY(self->reader->arena, ty_texel, TY_PALETTE_SIZE);
    for (unsigned i = 0; i < count; i++)
        for (int c = 0; c < 4; c++)
            palette[i].at[c] = c == 3 ? UINT8_MAX : maps[c][i] >> (any > UINT8_MAX ? 8 : 0);
    self->image->palette = palette;
    self->image->palette_size = count;
    self->image->max = UINT8_MAX;
}

/* A further sample of no stated meaning is alpha in an RGB picture, and else another band. */
static void choose_channels(const ty_tiff_decoder *self, unsigned colors)
{
    uint16_t count = 0;
    const uint16_t *meanings = NULL;
    self->libtiff.TIFFGetField(self->tiff, TIFFTAG_EXTRASAMPLES, &count, &meanings);
    unsigned meaning = count > 0 ? meanings[0] : EXTRASAMPLE_UNSPECIFIED;
    ty_image *image = self->image;
    image->has_alpha = self->sample_count > colors && self->photometric != PHOTOMETRIC_PALETTE &&
                       (colors == 3 || meaning != EXTRASAMPLE_UNSPECIFIED);
    image->premultiplied = meaning != EXTRASAMPLE_UNASSALPHA;
    image->channels = colors + image->has_alpha;
}

static void choose_numbers(const ty_tiff_decoder *self)
{
    ty_image *image = self->image;
    ty_tiff_sample_type type = self->type;
    image->is_float = type.is_float || type.is_signed;
    image->max = image->is_float ? 1 : (1u << (type.bits < 16 ? type.bits : 16)) - 1;
    image->white_height = type.is_float ? 1 : type.is_signed ? exp2(type.bits - 1) : 0;
    if (type.is_float)
        image->transfer = ty_transfer_power(1);
    if (self->photometric == PHOTOMETRIC_PALETTE)
        read_palette(self);
}

/* The voids of an unsigned grey picture are filled in a copy of floats. */
static void fill_whole_numbers(const ty_tiff_decoder *self)
{
    const ty_image *image = self->image;
    size_t count = image->width * image->height;
    float *heights = TY_NEW_ARRAY(&self->reader->scratch, float, count);
    for (size_t i = 0; i < count; i++) {
        unsigned level = ty_image_sample(image, i, 0, 0);
        heights[i] = level == self->no_data ? NAN : (float)level;
    }
    ty_fill_voids(&self->reader->scratch, heights, image->width, image->height);
    for (size_t i = 0; i < count; i++)
        store(self, i, 0, roundf(heights[i]));
}

void ty_tiff_read_numbers(ty_tiff_decoder *self, unsigned colors)
{
    ty_image *image = self->image;
    choose_channels(self, colors);
    choose_numbers(self);
    self->no_data = no_data_of(self);
    self->samples = ty_reader_allocate_samples(self->reader, image, TY_TIFF_MOST_PACKING);
    read_blocks(self);
    if (image->channels == 1 && image->is_float)
        ty_fill_voids(&self->reader->scratch, self->samples, image->width, image->height);
    else if (image->channels == 1 && self->photometric == PHOTOMETRIC_MINISBLACK &&
             self->type.bits <= 16 && !isnan(self->no_data))
        fill_whole_numbers(self);
}
#endif
