/* OpenEXR input, by OpenEXRCore. */
#include <string.h>
#include <unistd.h>

#include "config.h"
#include "image/reader.h"

#ifdef HAVE_OPENEXR
#include "image/exr.h"

typedef struct exr_input {
    ty_arena *arena;
    exr_context_t exr;
    exr_decode_pipeline_t decoder;
    ty_reader *reader;
} exr_input;

static void finish(exr_input *own)
{
    if (!own->exr)
        return;
    if (own->decoder.context)
        exr_decoding_destroy(own->exr, &own->decoder);
    exr_finish(&own->exr);
}

static int64_t take_bytes(exr_const_context_t exr, void *context, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    const exr_input *own = context;
    return pread(fileno(own->reader->file), bytes, size, (off_t)offset);
}

static int64_t size_of_file(exr_const_context_t exr, void *context)
{
    (void)exr;
    const exr_input *own = context;
    return (int64_t)own->reader->size;
}

/* Its place in the image's pixels, or -1 if it is of no use. */
static int index_of_channel(const char *name, const ty_image *image)
{
    const char *order = image->channels < 3 ? "YA" : "RGBA";
    const char *found = name[0] && !name[1] ? strchr(order, name[0]) : NULL;
    return found ? (int)(found - order) : -1;
}

static void choose_channels(const exr_input *own, ty_image *image)
{
    const exr_attr_chlist_t *list = NULL;
    ty_exr_check(own->arena->trap, exr_get_channels(own->exr, 0, &list));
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
static void read_chunk(exr_input *own, const exr_chunk_info_t *chunk, size_t left, size_t top)
{
    const ty_image *image = own->reader->result;
    size_t width = (size_t)chunk->width, count = width * (size_t)chunk->height;
    if (left + width > image->width || top + (size_t)chunk->height > image->height)
        ty_reader_fail(own->reader, "it is damaged");
    ty_arena_mark mark = own->arena->top;
    float *values = TY_NEW_ARRAY(own->arena, float, (count + 1) * (image->channels + 1));
    ty_exr_check(own->arena->trap,
                 (own->decoder.context ? exr_decoding_update : exr_decoding_initialize)(
                     own->exr, 0, chunk, &own->decoder));
    for (int i = 0; i < own->decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &own->decoder.channels[i];
        channel->decode_to_ptr =
            (uint8_t *)(values +
                        (size_t)(index_of_channel(channel->channel_name, image) + 1) * count);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
        channel->user_line_stride = chunk->width * (int)sizeof(float);
    }
    ty_exr_check(own->arena->trap,
                 exr_decoding_choose_default_routines(own->exr, 0, &own->decoder));
    ty_exr_check(own->arena->trap, exr_decoding_run(own->exr, 0, &own->decoder));

    for (size_t i = 0; i < count; i++) {
        float pixel[4];
        for (size_t c = 0; c < image->channels; c++)
            pixel[c] = values[(c + 1) * count + i];
        ty_reader_store_light(own->reader, left + i % width, top + i / width, pixel);
    }
    ty_arena_rewind(own->arena, mark);
}

static void read_tiles(exr_input *own, const ty_image *image)
{
    int32_t width = 0, height = 0;
    ty_exr_check(own->arena->trap, exr_get_tile_sizes(own->exr, 0, 0, 0, &width, &height));
    exr_chunk_info_t chunk;
    for (size_t row = 0; row * (size_t)height < image->height; row++)
        for (size_t column = 0; column * (size_t)width < image->width; column++) {
            ty_exr_check(own->arena->trap, exr_read_tile_chunk_info(own->exr, 0, (int)column,
                                                                    (int)row, 0, 0, &chunk));
            read_chunk(own, &chunk, column * (size_t)width, row * (size_t)height);
        }
}

static void read_pixels(void *context)
{
    exr_input *own = context;
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.error_handler_fn = ty_exr_keep_quiet;
    start.user_data = own;
    start.read_fn = take_bytes;
    start.size_fn = size_of_file;
    start.max_image_width = start.max_image_height = start.max_tile_width = start.max_tile_height =
        1 << 20;
    ty_exr_check(own->arena->trap, exr_start_read(&own->exr, "picture", &start));
    exr_attr_box2i_t window;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    ty_exr_check(own->arena->trap, exr_get_data_window(own->exr, 0, &window));
    ty_exr_check(own->arena->trap, exr_get_storage(own->exr, 0, &storage));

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
        ty_exr_check(own->arena->trap,
                     exr_read_scanline_chunk_info(own->exr, 0, window.min.y + (int)top, &chunk));
        read_chunk(own, &chunk, 0, top);
    }
}

void ty_exr_decode(ty_reader *reader)
{
    exr_input own = {.arena = &reader->scratch, .reader = reader};
    bool decoded = ty_protect(reader->arena->trap, read_pixels, &own);
    finish(&own);
    if (!decoded)
        ty_reader_fail(reader, "%s", reader->arena->trap->reason);
}
#else
void ty_exr_decode(ty_reader *reader)
{
    ty_reader_fail(reader, "this Tyndall was built without OpenEXR (libopenexr-dev)");
}
#endif
