/* Netpbm's PPM and PGM, in and out. */
#include <ctype.h>
#include <limits.h>

#include "image/reader.h"
#include "image/writer.h"

static int next_character(ty_reader *reader)
{
    int character = getc(reader->file);
    if (character == '#')
        while (character != '\n' && character != '\r' && character != EOF)
            character = getc(reader->file);
    return character;
}

/* Also takes the character after it. */
static unsigned read_number(ty_reader *reader, unsigned least, unsigned most, const char *what)
{
    int character = next_character(reader);
    while (isspace(character))
        character = next_character(reader);
    if (!isdigit(character))
        ty_reader_fail(reader, "%s is missing", what);
    uint64_t number = 0;
    for (; isdigit(character) && number <= most; character = next_character(reader))
        number = 10 * number + (uint64_t)(character - '0');
    if (number < least || number > most)
        ty_reader_fail(reader, "%s must be from %u to %u", what, least, most);
    return (unsigned)number;
}

void ty_pnm_decode(ty_reader *reader)
{
    unsigned kind = (unsigned)ty_reader_number(reader, 2) >> 8;
    bool plain = kind == '2' || kind == '3';
    ty_image *image = reader->result;
    image->channels = kind == '3' || kind == '6' ? 3 : 1;
    image->width = read_number(reader, 1, INT_MAX, "the width");
    image->height = read_number(reader, 1, INT_MAX, "the height");
    unsigned max = read_number(reader, 1, UINT16_MAX, "the largest value");
    image->max = max;
    image->is_raw = true;
    void *samples = ty_reader_allocate_samples(reader, image, 1);

    for (size_t i = 0; i < image->width * image->height * image->channels; i++) {
        unsigned value = plain ? read_number(reader, 0, max, "a sample") : ty_reader_byte(reader);
        if (!plain && max > UINT8_MAX)
            value = value << 8 | ty_reader_byte(reader);
        if (value > max)
            ty_reader_fail(reader, "a sample must be from 0 to %u", max);
        if (max <= UINT8_MAX)
            ((uint8_t *)samples)[i] = (uint8_t)value;
        else
            ((uint16_t *)samples)[i] = (uint16_t)value;
    }
}

static void write_rows(ty_writer *writer, int top, int bottom)
{
    const ty_canvas *canvas = writer->canvas;
    const ty_layout *layout = &canvas->layout;
    if (top == 0) {
        const char *header =
            ty_arena_format(&writer->arena, "P%d\n%d %d\n%u\n", layout->grey ? 5 : 6, layout->width,
                            layout->height, (1u << layout->bits) - 1);
        ty_writer_put(writer, header, strlen(header));
    }
    ty_writer_put(writer, ty_canvas_at(canvas, 0, top), (size_t)(bottom - top) * canvas->row_size);
}

const ty_file_format ty_format_ppm = {
    .name = "PPM", .least_bits = 8, .most_bits = 16, .most_side = INT_MAX, .write = write_rows};
