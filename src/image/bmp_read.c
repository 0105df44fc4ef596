/* Windows BMP input: paletted, plain or in runs of bytes, and true colour. */
#include <stdlib.h>

#include "image/reader.h"

enum { PLAIN, BYTE_RUNS, MASKED = 3 };
enum { FILE_HEADER_SIZE = 14, LEAST_HEADER_SIZE = 40, ALPHA_HEADER_SIZE = 56 };

typedef struct bitmap {
    ty_reader *reader;
    ty_image *image;
    uint8_t *samples;
    unsigned bits;
    bool top_down;
    uint32_t masks[4];
} bitmap;

static uint8_t *pixel_at(const bitmap *self, size_t x, size_t row)
{
    const ty_image *image = self->image;
    size_t y = self->top_down ? row : image->height - 1 - row;
    return self->samples + (y * image->width + x) * image->channels;
}

static uint8_t masked(uint32_t stored, uint32_t mask)
{
    return (uint8_t)(mask ? ((uint64_t)(stored & mask) * UINT8_MAX + mask / 2) / mask : 0);
}

static void read_row(const bitmap *self, size_t row)
{
    unsigned bits = self->bits;
    uint32_t stored = 0;
    for (size_t x = 0; x < self->image->width; x++) {
        if (x * bits % 8 == 0)
            stored = ty_reader_number(self->reader, (bits + 7) / 8);
        for (unsigned c = 0; c < self->image->channels; c++)
            pixel_at(self, x, row)[c] =
                bits > 8 ? masked(stored, self->masks[c])
                         : (uint8_t)(stored >> (8 - bits - x * bits % 8) & ((1u << bits) - 1));
    }
    ty_reader_number(self->reader, -((self->image->width * bits + 7) / 8) % 4);
}

static void read_runs(const bitmap *self)
{
    enum { END_OF_ROW, END, JUMP };
    for (size_t x = 0, row = 0; row < self->image->height;) {
        unsigned count = ty_reader_byte(self->reader), value = ty_reader_byte(self->reader);
        bool literal = count == 0 && value > JUMP;
        for (unsigned i = 0; i < (literal ? value : count); i++, x++) {
            unsigned index = literal ? ty_reader_byte(self->reader) : value;
            if (x < self->image->width)
                *pixel_at(self, x, row) = (uint8_t)index;
        }
        if (literal || count > 0) {
            ty_reader_number(self->reader, literal && value % 2);
        } else if (value == JUMP) {
            x += ty_reader_byte(self->reader);
            row += ty_reader_byte(self->reader);
        } else {
            x = 0;
            row = value == END ? self->image->height : row + 1;
        }
    }
}

static void read_palette(const bitmap *self, uint32_t count)
{
    ty_image *image = self->image;
    ty_texel *palette = TY_NEW_ARRAY(self->reader->arena, ty_texel, TY_PALETTE_SIZE);
    image->palette = palette;
    image->palette_size = count > 0 && count < 1u << self->bits ? count : 1u << self->bits;
    for (unsigned i = 0; i < image->palette_size; i++) {
        uint32_t color = ty_reader_number(self->reader, 4);
        palette[i] =
            (ty_texel){.at = {color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, UINT8_MAX}};
    }
}

static uint32_t field_at(ty_reader *reader, long offset, size_t size)
{
    fseek(reader->file, offset, SEEK_SET);
    return ty_reader_number(reader, size);
}

void ty_bmp_decode(ty_reader *reader)
{
    uint32_t header_size = field_at(reader, 14, 4), packing = field_at(reader, 30, 4);
    int64_t height = (int32_t)field_at(reader, 22, 4);
    unsigned bits = field_at(reader, 28, 2);
    bool known = bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    if (header_size < LEAST_HEADER_SIZE || !known ||
        !(packing == PLAIN || packing == (bits == 8  ? BYTE_RUNS
                                          : bits > 8 ? MASKED
                                                     : PLAIN)))
        ty_reader_fail(reader, "this kind of BMP is not supported");

    bitmap self = {reader, reader->result, .bits = bits, .top_down = height < 0};
    for (int i = 0; i < 3 + (packing == MASKED && header_size >= ALPHA_HEADER_SIZE); i++)
        self.masks[i] = packing == MASKED ? field_at(reader, 54 + 4 * i, 4)
                        : bits == 16      ? 31u << 5 * (2 - i)
                                          : 0xffu << 8 * (2 - i);
    *self.image = (ty_image){.width = field_at(reader, 18, 4),
                             .height = (size_t)llabs(height),
                             .channels = bits <= 8       ? 1
                                         : self.masks[3] ? 4
                                                         : 3,
                             .max = UINT8_MAX,
                             .has_alpha = self.masks[3] != 0};
    self.samples = ty_reader_allocate_samples(reader, self.image, packing == BYTE_RUNS ? 128 : 8);
    uint32_t colors = field_at(reader, 46, 4), start = field_at(reader, 10, 4);
    fseek(reader->file, FILE_HEADER_SIZE + (long)header_size, SEEK_SET);
    if (bits <= 8)
        read_palette(&self, colors);
    fseek(reader->file, start, SEEK_SET);
    if (packing == BYTE_RUNS)
        read_runs(&self);
    for (size_t row = 0; packing != BYTE_RUNS && row < self.image->height; row++)
        read_row(&self, row);
}
