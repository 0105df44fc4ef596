/* OpenEXR input, by OpenEXRCore. The picture is the data window at its finest level. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "config.h"
#include "image/reader.h"

#ifdef HAVE_OPENEXR
#include "image/exr_input.h"

/* The most bytes that one byte of a chunk can stand for. Deflate reaches 1032, after PXR24 has
 * dropped a byte in four, or after DWA has reduced 64 floats to one half float. */
enum { BEST_PACKING = 1032 * 2, BEST_DWA_PACKING = 1032 * 128 };

typedef struct core_input {
    ty_exr_input input;
    ty_arena *arena;
    exr_decode_pipeline_t decoder;
} core_input;

static int64_t take_bytes(exr_const_context_t exr, void *context, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    const ty_reader *reader = context;
    return pread(fileno(reader->file), bytes, size, (off_t)offset);
}

static int64_t size_of_file(exr_const_context_t exr, void *context)
{
    (void)exr;
    const ty_reader *reader = context;
    return (int64_t)reader->size;
}

static void check_intact(const core_input *own, exr_result_t result)
{
    if (result != EXR_ERR_SUCCESS && result != EXR_ERR_OUT_OF_MEMORY)
        ty_reader_fail(own->input.reader, "it is damaged or cut short (%s)",
                       exr_get_default_error_message(result));
    ty_exr_check(own->arena->errors, result);
}

static void read_header(core_input *own, ty_image *image, exr_attr_box2i_t *window)
{
    ty_exr_input *input = &own->input;
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.error_handler_fn = ty_exr_keep_quiet;
    start.user_data = input->reader;
    start.read_fn = take_bytes;
    start.size_fn = size_of_file;
    start.max_image_width = start.max_image_height = start.max_tile_width = start.max_tile_height =
        1 << 20;
    check_intact(own, exr_start_read(&input->exr, "picture", &start));
    const ty_exr_layer layer = input->layer = ty_exr_choose_layer(input->reader, input->exr);

    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    check_intact(own, exr_get_storage(input->exr, layer.part, &storage));
    check_intact(own, exr_get_compression(input->exr, layer.part, &input->compression));
    check_intact(own, exr_get_data_window(input->exr, layer.part, window));
    if (storage == EXR_STORAGE_TILED)
        check_intact(own, exr_get_tile_sizes(input->exr, layer.part, 0, 0, &input->tile_width,
                                             &input->tile_height));
    *image = (ty_image){.width = (size_t)window->max.x - (size_t)window->min.x + 1,
                        .height = (size_t)window->max.y - (size_t)window->min.y + 1,
                        .channels = (layer.has_rgb || layer.has_chroma ? 3 : 1) + layer.has_alpha,
                        .max = 1,
                        .has_alpha = layer.has_alpha,
                        .is_float = true,
                        .premultiplied = true,
                        .transfer = ty_transfer_power(1)};
}

/* Proves that the file is long enough for every pixel, before any memory is taken for them. */
static void list_chunks(core_input *own, const ty_image *image, int first_row)
{
    ty_exr_input *input = &own->input;
    uint64_t packing = ty_exr_is_dwa(input->compression) ? BEST_DWA_PACKING : BEST_PACKING;
    uint64_t total = 0;
    exr_chunk_info_t chunk = {0};
    for (int top = 0; top < (int)image->height; top += chunk.height)
        for (int left = 0; left < (int)image->width; left += chunk.width) {
            int part = input->layer.part;
            if (input->tile_width)
                check_intact(own,
                             exr_read_tile_chunk_info(input->exr, part, left / input->tile_width,
                                                      top / input->tile_height, 0, 0, &chunk));
            else
                check_intact(
                    own, exr_read_scanline_chunk_info(input->exr, part, first_row + top, &chunk));
            total += chunk.packed_size;
            bool is_whole = input->compression != EXR_COMPRESSION_NONE ||
                            chunk.packed_size >= chunk.unpacked_size;
            if (!is_whole || chunk.width < 1 || chunk.height < 1 || total > input->reader->size ||
                chunk.unpacked_size > chunk.packed_size * packing)
                ty_reader_fail(input->reader, "the file is too short for %zux%zu pixels",
                               image->width, image->height);
            TY_PUSH(own->arena, input->chunks) = chunk;
        }
}

/* Its place in the image's pixels, or -1 if it is of no use. */
static int index_of_channel(const ty_exr_layer *layer, const char *full_name)
{
    const char *name = ty_exr_name_in_layer(layer, full_name);
    const char *order = layer->has_rgb ? "RGBA" : "YA";
    const char *found = name && name[0] && !name[1] ? strchr(order, name[0]) : NULL;
    return found ? (int)(found - order) : -1;
}

/* A chunk that compression would not shrink is stored as it is. OpenEXRCore 3.1 overlooks that
 * under B44. */
static exr_result_t copy_uncompressed(exr_decode_pipeline_t *decoder)
{
    memmove(decoder->unpacked_buffer, decoder->packed_buffer, decoder->chunk.unpacked_size);
    return EXR_ERR_SUCCESS;
}

/* Returns a plane of floats for each channel of the image, after one for all the other channels. */
static const float *decode_chunk(core_input *own, const exr_chunk_info_t *chunk, unsigned channels)
{
    exr_const_context_t exr = own->input.exr;
    exr_decode_pipeline_t *decoder = &own->decoder;
    const ty_exr_layer *layer = &own->input.layer;
    size_t count = (size_t)chunk->width * (size_t)chunk->height;
    float *planes = TY_NEW_ARRAY(own->arena, float, (count + 1) * (channels + 1));
    check_intact(own, (decoder->context ? exr_decoding_update : exr_decoding_initialize)(
                          exr, layer->part, chunk, decoder));
    for (int i = 0; i < decoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder->channels[i];
        size_t plane = (size_t)index_of_channel(layer, channel->channel_name) + 1;
        channel->decode_to_ptr = (uint8_t *)(planes + plane * count);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
        channel->user_line_stride = chunk->width * (int)sizeof(float);
    }
    check_intact(own, exr_decoding_choose_default_routines(exr, layer->part, decoder));
    if (decoder->decompress_fn && chunk->packed_size == chunk->unpacked_size)
        decoder->decompress_fn = copy_uncompressed;
    check_intact(own, exr_decoding_run(exr, layer->part, decoder));
    return planes;
}

static void read_chunks(core_input *own, const ty_image *image, float *samples)
{
    size_t left = 0, top = 0;
    for (size_t k = 0; k < own->input.chunks.count; k++) {
        const exr_chunk_info_t *chunk = &own->input.chunks.items[k];
        size_t width = (size_t)chunk->width, height = (size_t)chunk->height;
        if (left + width > image->width || top + height > image->height)
            ty_reader_fail(own->input.reader, "it is damaged");
        ty_check_cancel(own->arena->errors);
        ty_arena_mark mark = own->arena->top;
        const float *value = decode_chunk(own, chunk, image->channels) + width * height;
        for (unsigned channel = 0; channel < image->channels; channel++)
            for (size_t y = top; y < top + height; y++)
                for (size_t x = left; x < left + width; x++)
                    samples[(y * image->width + x) * image->channels + channel] = *value++;
        ty_arena_rewind(own->arena, mark);
        left = (left + width) % image->width;
        top += left == 0 ? height : 0;
    }
}

static bool is_subsampled(const exr_attr_chlist_t *list)
{
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return true;
    return false;
}

/* An infinity is most often a half float that overflowed, so it becomes the largest of those. */
static void make_finite(const ty_image *image, float *sample)
{
    for (size_t i = 0; i < image->width * image->height; i++)
        for (unsigned channel = 0; channel < image->channels; channel++, sample++) {
            if (!isfinite(*sample))
                *sample = isnan(*sample) ? 0 : copysignf(65504, *sample);
            if (image->has_alpha && channel == image->channels - 1)
                *sample = fminf(fmaxf(*sample, 0), 1);
        }
}

static void read_pixels(void *context)
{
    core_input *own = context;
    const ty_exr_input *input = &own->input;
    ty_image *image = input->reader->result;
    exr_attr_box2i_t window;
    read_header(own, image, &window);
    list_chunks(own, image, window.min.y);
    float *samples = ty_reader_allocate_samples(input->reader, image, BEST_DWA_PACKING);
    if (ty_exr_is_dwa(input->compression) || input->layer.has_chroma ||
        is_subsampled(input->layer.part_channels))
        ty_exr_read_rgba(input, samples);
    else
        read_chunks(own, image, samples);
    make_finite(image, samples);
}

void ty_exr_decode(ty_reader *reader)
{
    core_input own = {.input.reader = reader, .arena = &reader->scratch};
    bool decoded = ty_protect(reader->arena->errors, read_pixels, &own);
    if (own.decoder.context)
        exr_decoding_destroy(own.input.exr, &own.decoder);
    if (own.input.exr)
        exr_finish(&own.input.exr);
    if (!decoded)
        ty_fail_again(reader->arena->errors);
}
#else
void ty_exr_decode(ty_reader *reader)
{
    ty_reader_fail(reader, "this Tyndall was built without OpenEXR (libopenexr-dev)");
}
#endif
