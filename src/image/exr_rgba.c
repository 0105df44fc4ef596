/* OpenEXR input that OpenEXRCore 3.1 cannot decode: DWA compression and subsampled chroma.
 * The C++ library can, but its C interface sees only the first part, and only channels with no
 * prefix. So it is given a copy in memory: the same chunks, under a header that suits it. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config.h"
#include "image/reader.h"

#ifdef HAVE_OPENEXR
#include <ImfCRgbaFile.h>

#include "base/shared_library.h"
#include "image/exr_input.h"

#define FUNCTIONS(X)          \
    X(ImfCloseInputFile)      \
    X(ImfHalfToFloat)         \
    X(ImfInputReadPixels)     \
    X(ImfInputSetFrameBuffer) \
    X(ImfOpenInputFile)

typedef struct rgba_input {
    const ty_exr_input *input;
    ty_arena *arena;
    float *samples;
    int descriptor; /* Of the copy. */
    exr_context_t copy;
    ImfInputFile *file;
    struct {
        FUNCTIONS(TY_LIBRARY_MEMBER)
    } openexr;
} rgba_input;

static int64_t put_bytes(exr_const_context_t exr, void *context, const void *bytes, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    const rgba_input *own = context;
    return pwrite(own->descriptor, bytes, size, (off_t)offset);
}

/* The chunks hold the channels in the order of their names, and DWA treats each by what follows its
 * last dot, so a new name keeps both. Luminance beside RGB is hidden, or it would be preferred. */
static const char *name_in_copy(const rgba_input *own, const char *name)
{
    const ty_exr_layer *layer = &own->input->layer;
    const char *rest = ty_exr_name_in_layer(layer, name);
    if (!rest)
        return ty_arena_format(own->arena, "%c.%s", strcmp(name, layer->prefix) < 0 ? '!' : '~',
                               name);
    bool is_luminance_or_chroma = !strcmp(rest, "Y") || !strcmp(rest, "RY") || !strcmp(rest, "BY");
    return layer->has_rgb && is_luminance_or_chroma
               ? ty_arena_format(own->arena, "%s.%s", rest, rest)
               : rest;
}

/* DWA stores the RGB layers in the order of their prefixes, in which the copy's is the first. */
static bool displaces_layer(const rgba_input *own, const char *name)
{
    const char *prefix = own->input->layer.prefix, *dot = strrchr(name, '.');
    if (!*prefix || !dot || strcmp(dot, ".R") != 0 || !ty_exr_is_dwa(own->input->compression))
        return false;
    return strcmp(ty_arena_format(own->arena, "%.*s", (int)(dot - name), name),
                  ty_arena_format(own->arena, "%.*s", (int)strlen(prefix) - 1, prefix)) < 0;
}

static void copy_channels(const rgba_input *own)
{
    const exr_attr_chlist_t *list = own->input->layer.part_channels;
    const char *previous = "";
    for (int i = 0; i < list->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &list->entries[i];
        const char *name = name_in_copy(own, channel->name.str);
        if (strcmp(previous, name) >= 0 || displaces_layer(own, channel->name.str))
            ty_reader_fail(own->input->reader,
                           "with DWA compression or subsampling, the picture cannot be parted from "
                           "the channel '%s'; save it without that, or as RGB with ZIP or PIZ",
                           channel->name.str);
        ty_exr_check(own->arena->errors,
                     exr_add_channel(own->copy, 0, name, channel->pixel_type, channel->p_linear,
                                     channel->x_sampling, channel->y_sampling));
        previous = name;
    }
}

/* The copy's top left pixel is at (0, 0). */
static void copy_header(rgba_input *own, const ty_image *image)
{
    const ty_exr_input *input = own->input;
    ty_error_context *errors = own->arena->errors;
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.error_handler_fn = ty_exr_keep_quiet;
    start.user_data = own;
    start.write_fn = put_bytes;
    ty_exr_check(errors, exr_start_write(&own->copy, "picture", EXR_WRITE_FILE_DIRECTLY, &start));
    ty_exr_check(errors, exr_set_longname_support(own->copy, true));
    int part = 0;
    ty_exr_check(errors,
                 exr_add_part(own->copy, NULL,
                              input->tile_width ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    ty_exr_check(errors,
                 exr_initialize_required_attr_simple(own->copy, 0, (int)image->width,
                                                     (int)image->height, input->compression));
    if (input->tile_width)
        ty_exr_check(errors, exr_set_tile_descriptor(own->copy, 0, (uint32_t)input->tile_width,
                                                     (uint32_t)input->tile_height,
                                                     EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN));
    exr_attr_chromaticities_t primaries; /* They give the weights of luminance. */
    if (exr_attr_get_chromaticities(input->exr, input->layer.part, "chromaticities", &primaries) ==
        EXR_ERR_SUCCESS)
        ty_exr_check(errors,
                     exr_attr_set_chromaticities(own->copy, 0, "chromaticities", &primaries));
    copy_channels(own);
    ty_exr_check(errors, exr_write_header(own->copy));
}

static void copy_chunks(const rgba_input *own)
{
    const ty_exr_input *input = own->input;
    ty_error_context *errors = own->arena->errors;
    for (size_t i = 0; i < input->chunks.count; i++) {
        const exr_chunk_info_t *chunk = &input->chunks.items[i];
        ty_arena_mark mark = own->arena->top;
        void *bytes = ty_arena_alloc(own->arena, chunk->packed_size, 1);
        ty_exr_check(errors, exr_read_chunk(input->exr, input->layer.part, chunk, bytes));
        if (input->tile_width)
            ty_exr_check(errors, exr_write_tile_chunk(own->copy, 0, chunk->start_x, chunk->start_y,
                                                      0, 0, bytes, chunk->packed_size));
        else
            ty_exr_check(errors, exr_write_scanline_chunk(
                                     own->copy, 0, chunk->start_y - input->chunks.items[0].start_y,
                                     bytes, chunk->packed_size));
        ty_arena_rewind(own->arena, mark);
    }
}

static bool has_wider_than_half(const ty_exr_layer *layer)
{
    for (int i = 0; i < layer->part_channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &layer->part_channels->entries[i];
        const char *name = ty_exr_name_in_layer(layer, channel->name.str);
        if (name && strlen(name) == 1 && strchr("RGBY", *name) &&
            channel->pixel_type != EXR_PIXEL_HALF)
            return true;
    }
    return false;
}

static void read_rows(const rgba_input *own, const ty_image *image)
{
    const ty_reader *reader = own->input->reader;
    bool narrowed = has_wider_than_half(&own->input->layer);
    ImfRgba *row = TY_NEW_ARRAY(own->arena, ImfRgba, image->width);
    float *sample = own->samples;
    for (int y = 0; y < (int)image->height; y++) {
        ty_check_cancel(own->arena->errors);
        if (!own->file || (y == 0 && !own->openexr.ImfInputSetFrameBuffer(own->file, row, 1, 0)) ||
            !own->openexr.ImfInputReadPixels(own->file, y, y))
            ty_reader_fail(reader, "it is damaged, or subsamples channels other than chroma");
        for (size_t x = 0; x < image->width; x++) {
            const ImfHalf colors[] = {row[x].r, row[x].g, row[x].b};
            for (int i = 0; i < (image->channels < 3 ? 1 : 3); i++, sample++) {
                *sample = own->openexr.ImfHalfToFloat(colors[i]);
                if (narrowed && isinf(*sample))
                    ty_reader_fail(reader, "values above 65504 cannot be read with DWA compression "
                                           "or subsampling; save it as RGB with ZIP or PIZ");
            }
            if (image->has_alpha)
                *sample++ = own->openexr.ImfHalfToFloat(row[x].a);
        }
    }
}

static void copy_and_read(void *context)
{
    rgba_input *own = context;
    const ty_image *image = own->input->reader->result;
    copy_header(own, image);
    copy_chunks(own);
    ty_exr_check(own->arena->errors, exr_finish(&own->copy));
    own->file = own->openexr.ImfOpenInputFile(
        ty_arena_format(own->arena, "/proc/self/fd/%d", own->descriptor));
    read_rows(own, image);
}

void ty_exr_read_rgba(const ty_exr_input *input, float *samples)
{
    ty_shared_library library =
        ty_shared_library_load(input->reader->arena->errors, OPENEXR_SONAME);
    rgba_input own = {.input = input,
                      .arena = &input->reader->scratch,
                      .descriptor = memfd_create("picture", MFD_CLOEXEC),
                      .openexr = {FUNCTIONS(TY_LIBRARY_FIND)}};
    own.samples = samples;
    if (own.descriptor < 0)
        ty_reader_fail(input->reader, "%s", strerror(errno));
    bool decoded = ty_protect(own.arena->errors, copy_and_read, &own);
    if (own.file)
        own.openexr.ImfCloseInputFile(own.file);
    if (own.copy)
        exr_finish(&own.copy);
    close(own.descriptor);
    if (!decoded)
        ty_fail_again(own.arena->errors);
}
#endif
