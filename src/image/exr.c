/* OpenEXR, in and out, by OpenEXRCore. Its callbacks return errors, since it must clean up. */
#include <limits.h>
#include <math.h>
#include <unistd.h>

#include "config.h"
#include "image/reader.h"
#include "image/writer.h"

#ifdef HAVE_OPENEXR
#include <openexr.h>

typedef struct session {
    ty_arena *arena;
    exr_context_t exr;
    exr_encode_pipeline_t encoder;
    exr_decode_pipeline_t decoder;
    ty_reader *reader;

    /* The file being written. Its table of chunks is filled in last, which a pipe would not allow.
     */
    uint8_t *bytes;
    size_t size, room;
} session;

static void keep_quiet(exr_const_context_t exr, exr_result_t code, const char *text)
{
    (void)exr, (void)code, (void)text;
}

static void check(const session *own, exr_result_t result)
{
    if (result != EXR_ERR_SUCCESS)
        ty_fail(own->arena->trap, TY_NOWHERE, "%s", exr_get_default_error_message(result));
}

static void end_session(session *own)
{
    if (!own->exr)
        return;
    if (own->encoder.context)
        exr_encoding_destroy(own->exr, &own->encoder);
    if (own->decoder.context)
        exr_decoding_destroy(own->exr, &own->decoder);
    exr_finish(&own->exr);
}

static int64_t put_bytes(exr_const_context_t exr, void *context, const void *bytes, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    session *own = context;
    if (offset + size > own->room)
        return -1;
    memcpy(own->bytes + offset, bytes, size);
    own->size = offset + size > own->size ? offset + size : own->size;
    return (int64_t)size;
}

/* In the canvas's order. Returns how many there are. */
static size_t name_channels(const ty_layout *layout, const char *names[8])
{
    static const char *const all[] = {
        "Y", "R", "G", "B", "A", "transmittance.R", "transmittance.G", "transmittance.B", "Z"};
    size_t count = 0;
    for (size_t i = 0; i < TY_COUNT(all); i++)
        if (i == 0 ? layout->grey : i < 4 ? !layout->grey : i == 4 ? layout->alpha : layout->mattes)
            names[count++] = all[i];
    return count;
}

static void write_header(ty_writer *writer)
{
    const ty_canvas *canvas = writer->canvas;
    session *own = writer->state = TY_NEW(&writer->arena, session);
    own->arena = &writer->arena;
    own->room = (size_t)canvas->layout.height * (canvas->row_size + 16) + 4096;
    own->bytes = ty_arena_alloc(own->arena, own->room, 1);
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.error_handler_fn = keep_quiet;
    start.user_data = own;
    start.write_fn = put_bytes;
    check(own, exr_start_write(&own->exr, "picture", EXR_WRITE_FILE_DIRECTLY, &start));
    check(own, exr_add_part(own->exr, NULL, EXR_STORAGE_SCANLINE, &(int){0}));
    check(own, exr_initialize_required_attr_simple(own->exr, 0, canvas->layout.width,
                                                   canvas->layout.height, EXR_COMPRESSION_ZIP));
    const char *names[8];
    for (size_t i = 0, count = name_channels(&canvas->layout, names); i < count; i++)
        check(own, exr_add_channel(own->exr, 0, names[i],
                                   *names[i] == 'Z' ? EXR_PIXEL_FLOAT : EXR_PIXEL_HALF,
                                   EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    check(own, exr_write_header(own->exr));
}

/* One channel by itself, limited so that a half does not make a bright value infinite. */
static const float *channel_rows(session *own, const ty_canvas *canvas,
                                 const exr_coding_channel_info_t *channel, int top)
{
    const char *names[8];
    size_t index = 0, count = name_channels(&canvas->layout, names);
    while (index + 1 < count && strcmp(names[index], channel->channel_name) != 0)
        index++;
    size_t size = (size_t)channel->width * (size_t)channel->height;
    float *values = TY_NEW_ARRAY(own->arena, float, size);
    float most = channel->data_type == EXR_PIXEL_HALF ? 65504 : INFINITY;
    for (size_t i = 0; i < size; i++)
        values[i] = fminf(((const float *)ty_canvas_at(canvas, 0, top))[i * count + index], most);
    return values;
}

/* Returns the number of rows in it. */
static int write_chunk(session *own, const ty_canvas *canvas, int top)
{
    ty_arena_mark mark = own->arena->top;
    exr_chunk_info_t chunk;
    check(own, exr_write_scanline_chunk_info(own->exr, 0, top, &chunk));
    check(own, (top == 0 ? exr_encoding_initialize : exr_encoding_update)(own->exr, 0, &chunk,
                                                                          &own->encoder));
    for (int i = 0; i < own->encoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &own->encoder.channels[i];
        channel->encode_from_ptr = (const uint8_t *)channel_rows(own, canvas, channel, top);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
        channel->user_line_stride = channel->width * (int)sizeof(float);
    }
    check(own, exr_encoding_choose_default_routines(own->exr, 0, &own->encoder));
    check(own, exr_encoding_run(own->exr, 0, &own->encoder));
    ty_arena_rewind(own->arena, mark);
    return chunk.height;
}

static void write_rows(ty_writer *writer, int top, int bottom)
{
    if (top == 0)
        write_header(writer);
    session *own = writer->state;
    while (top < bottom)
        top += write_chunk(own, writer->canvas, top);
    if (bottom < writer->canvas->layout.height)
        return;
    end_session(own);
    ty_writer_put(writer, own->bytes, own->size);
}

static void close_exr(ty_writer *writer)
{
    end_session(writer->state);
}

static int64_t take_bytes(exr_const_context_t exr, void *context, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    const session *own = context;
    return pread(fileno(own->reader->file), bytes, size, (off_t)offset);
}

static int64_t size_of_file(exr_const_context_t exr, void *context)
{
    (void)exr;
    const session *own = context;
    return (int64_t)own->reader->size;
}

/* Its place in the image's pixels, or -1 if it is of no use. */
static int index_of_channel(const char *name, const ty_image *image)
{
    const char *order = image->channels < 3 ? "YA" : "RGBA";
    const char *found = name[0] && !name[1] ? strchr(order, name[0]) : NULL;
    return found ? (int)(found - order) : -1;
}

static void choose_channels(const session *own, ty_image *image)
{
    const exr_attr_chlist_t *list = NULL;
    check(own, exr_get_channels(own->exr, 0, &list));
    bool colored = false;
    for (int i = 0; i < list->num_channels; i++) {
        const exr_attr_chlist_entry_t *entry = &list->entries[i];
        if (entry->x_sampling != 1 || entry->y_sampling != 1)
            ty_reader_fail(own->reader, "its channels are subsampled");
        colored |= strcmp(entry->name.str, "G") == 0;
        image->has_alpha |= strcmp(entry->name.str, "A") == 0;
    }
    image->channels = (colored ? 3 : 1) + image->has_alpha;
}

/* The chunk's top left pixel is (left, top) in the image. */
static void read_chunk(session *own, const exr_chunk_info_t *chunk, size_t left, size_t top)
{
    const ty_image *image = own->reader->result;
    size_t width = (size_t)chunk->width, count = width * (size_t)chunk->height;
    if (left + width > image->width || top + (size_t)chunk->height > image->height)
        ty_reader_fail(own->reader, "it is damaged");
    ty_arena_mark mark = own->arena->top;
    float *values = TY_NEW_ARRAY(own->arena, float, (count + 1) * (image->channels + 1));
    check(own, (own->decoder.context ? exr_decoding_update
                                     : exr_decoding_initialize)(own->exr, 0, chunk, &own->decoder));
    for (int i = 0; i < own->decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &own->decoder.channels[i];
        channel->decode_to_ptr =
            (uint8_t *)(values +
                        (size_t)(index_of_channel(channel->channel_name, image) + 1) * count);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
        channel->user_line_stride = chunk->width * (int)sizeof(float);
    }
    check(own, exr_decoding_choose_default_routines(own->exr, 0, &own->decoder));
    check(own, exr_decoding_run(own->exr, 0, &own->decoder));

    for (size_t i = 0; i < count; i++) {
        float pixel[4];
        for (size_t c = 0; c < image->channels; c++)
            pixel[c] = values[(c + 1) * count + i];
        ty_reader_store_light(own->reader, left + i % width, top + i / width, pixel);
    }
    ty_arena_rewind(own->arena, mark);
}

static void read_tiles(session *own, const ty_image *image)
{
    int32_t width = 0, height = 0;
    check(own, exr_get_tile_sizes(own->exr, 0, 0, 0, &width, &height));
    exr_chunk_info_t chunk;
    for (size_t row = 0; row * (size_t)height < image->height; row++)
        for (size_t column = 0; column * (size_t)width < image->width; column++) {
            check(own, exr_read_tile_chunk_info(own->exr, 0, (int)column, (int)row, 0, 0, &chunk));
            read_chunk(own, &chunk, column * (size_t)width, row * (size_t)height);
        }
}

static void read_pixels(void *context)
{
    session *own = context;
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.error_handler_fn = keep_quiet;
    start.user_data = own;
    start.read_fn = take_bytes;
    start.size_fn = size_of_file;
    start.max_image_width = start.max_image_height = start.max_tile_width = start.max_tile_height =
        1 << 20;
    check(own, exr_start_read(&own->exr, "picture", &start));
    exr_attr_box2i_t window;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    check(own, exr_get_data_window(own->exr, 0, &window));
    check(own, exr_get_storage(own->exr, 0, &storage));

    ty_image *image = own->reader->result;
    *image = (ty_image){.width = (size_t)window.max.x - (size_t)window.min.x + 1,
                        .height = (size_t)window.max.y - (size_t)window.min.y + 1,
                        .max = UINT16_MAX,
                        .transfer = {TY_TRANSFER_WIDE, 0}};
    choose_channels(own, image);
    ty_reader_allocate_samples(own->reader, image, 4096);
    if (storage == EXR_STORAGE_TILED) {
        read_tiles(own, image);
        return;
    }
    exr_chunk_info_t chunk;
    for (size_t top = 0; top < image->height; top += (size_t)chunk.height) {
        check(own, exr_read_scanline_chunk_info(own->exr, 0, window.min.y + (int)top, &chunk));
        read_chunk(own, &chunk, 0, top);
    }
}

void ty_exr_decode(ty_reader *reader)
{
    session own = {.arena = &reader->scratch, .reader = reader};
    bool decoded = ty_protect(reader->arena->trap, read_pixels, &own);
    end_session(&own);
    if (!decoded)
        ty_reader_fail(reader, "%s", reader->arena->trap->reason);
}
#else
#define write_rows NULL
#define close_exr NULL

void ty_exr_decode(ty_reader *reader)
{
    ty_reader_fail(reader, "this Tyndall was built without OpenEXR (libopenexr-dev)");
}
#endif

const ty_file_format ty_format_exr = {.name = "OpenEXR",
                                      .least_bits = TY_FLOAT_BITS,
                                      .most_bits = TY_FLOAT_BITS,
                                      .alpha = true,
                                      .mattes = true,
                                      .most_side = INT_MAX,
                                      .write = write_rows,
                                      .close = close_exr,
                                      .package = "libopenexr-dev"};
