/* Radiance HDR input: three mantissas and an exponent for each pixel, perhaps in runs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/reader.h"

enum { LINE_SIZE = 256, LONGEST_LITERAL = 128 };

static void read_line(ty_reader *reader, char line[LINE_SIZE])
{
    size_t length = 0;
    for (unsigned byte; (byte = ty_reader_byte(reader)) != '\n';)
        if (length + 1 < LINE_SIZE)
            line[length++] = (char)byte;
    line[length] = '\0';
}

static void read_header(ty_reader *reader, ty_image *image)
{
    char line[LINE_SIZE], *end = line;
    do
        read_line(reader, line);
    while (*line);
    read_line(reader, line);
    if (strncmp(line, "-Y ", 3) == 0)
        image->height = strtoul(line + 3, &end, 10);
    if (strncmp(end, " +X ", 4) != 0)
        ty_reader_fail(reader, "its rows do not run from the top left");
    image->width = strtoul(end + 4, NULL, 10);
}

static void read_runs(ty_reader *reader, size_t width, uint8_t *channel)
{
    for (size_t x = 0; x < width;) {
        unsigned count = ty_reader_byte(reader), value = 0;
        bool repeats = count > LONGEST_LITERAL;
        count -= repeats * LONGEST_LITERAL;
        if (count > width - x)
            ty_reader_fail(reader, "it is damaged");
        for (unsigned i = 0; i < count; i++)
            channel[4 * x++] = (uint8_t)(value = repeats && i > 0 ? value : ty_reader_byte(reader));
    }
}

static void read_row(ty_reader *reader, size_t width, uint8_t *row)
{
    ty_reader_take(reader, row, 4);
    if (width < 8 || row[0] != 2 || row[1] != 2 || (size_t)(row[2] << 8 | row[3]) != width)
        ty_reader_take(reader, row + 4, 4 * (width - 1));
    else
        for (int i = 0; i < 4; i++)
            read_runs(reader, width, row + i);
}

void ty_radiance_decode(ty_reader *reader)
{
    ty_image *image = reader->result;
    *image =
        (ty_image){.channels = 3, .max = 1, .is_float = true, .transfer = ty_transfer_power(1)};
    read_header(reader, image);
    float *sample = ty_reader_allocate_samples(reader, image, 16);
    uint8_t *row = ty_arena_alloc(&reader->scratch, image->width, 4);
    for (size_t y = 0; y < image->height; y++) {
        read_row(reader, image->width, row);
        for (size_t x = 0; x < image->width; x++) {
            const uint8_t *at = row + 4 * x;
            float unit = at[3] ? ldexpf(1, at[3] - 136) : 0;
            for (int i = 0; i < 3; i++)
                *sample++ = at[i] ? unit * ((float)at[i] + 0.5f) : 0;
        }
    }
}
