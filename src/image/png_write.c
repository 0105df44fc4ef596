#include "image/png_write.h"

#include <errno.h>
#include <png.h>
#include <pthread.h>
#include <zlib.h>

#include "base/vector.h"
#include "image/quantizer.h"

enum { CHUNK_SIZE = 1 << 16 };

struct ty_png_writer {
    ty_png_format format;
    const ty_quantizer *quantizer;
    size_t pixel_size, row_size;
    uint8_t *bytes;

    pthread_mutex_t lock; /* Guards the next four. */
    bool *row_ready;
    size_t rows_due;
    bool busy, failed;

    /* These belong to the thread that set `busy`. */
    FILE *out;
    png_structp png;
    png_infop info;
    size_t rows_written;
    ty_trap trap;
};

ty_png_writer *ty_png_open(ty_arena *arena, FILE *out, const ty_png_format *format)
{
    ty_png_writer *writer = TY_NEW(arena, ty_png_writer);
    writer->format = *format;
    writer->quantizer =
        ty_quantizer_create(arena, format->working, format->file, (1u << format->bits) - 1);
    writer->pixel_size = (size_t)(format->alpha ? 4 : 3) * format->bits / 8;
    writer->row_size = format->width * writer->pixel_size;
    writer->bytes = ty_arena_alloc(arena, format->height, writer->row_size);
    writer->row_ready = TY_NEW_ARRAY(arena, bool, format->height);
    writer->out = out;
    pthread_mutex_init(&writer->lock, NULL);
    return writer;
}

/* PNG keeps colour apart from alpha. As in POV-Ray, alpha first rises to the colour's brightness,
 * so that a glow over nothing still shows. */
static ty_pixel separate_alpha(ty_pixel pixel)
{
    float alpha = (float)ty_clamp(ty_max(ty_rgb_grey(pixel.rgb), pixel.alpha), 0, 1);
    return (ty_pixel){alpha > 0 ? ty_rgb_scale(pixel.rgb, 1 / alpha) : pixel.rgb, alpha};
}

static uint8_t *put_word(uint8_t *at, unsigned word)
{
    at[0] = (uint8_t)(word >> 8);
    at[1] = (uint8_t)word;
    return at + 2;
}

static void store_8(const ty_quantizer *table, bool alpha, uint8_t *restrict at,
                    const ty_pixel *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ty_pixel pixel = alpha ? separate_alpha(pixels[i]) : pixels[i];
        *at++ = ty_quantize_8(table, pixel.rgb.r);
        *at++ = ty_quantize_8(table, pixel.rgb.g);
        *at++ = ty_quantize_8(table, pixel.rgb.b);
        if (alpha)
            *at++ = (uint8_t)lround((double)pixel.alpha * UINT8_MAX);
    }
}

static void store_16(const ty_quantizer *table, bool alpha, uint8_t *restrict at,
                     const ty_pixel *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ty_pixel pixel = alpha ? separate_alpha(pixels[i]) : pixels[i];
        for (int channel = 0; channel < 3; channel++)
            at = put_word(at, ty_quantize_16(table, pixel.rgb.at[channel]));
        if (alpha)
            at = put_word(at, (unsigned)lround((double)pixel.alpha * UINT16_MAX));
    }
}

void ty_png_store(ty_png_writer *writer, size_t x, size_t y, const ty_pixel *pixels, size_t count)
{
    uint8_t *at = writer->bytes + y * writer->row_size + x * writer->pixel_size;
    if (writer->format.bits == 8)
        store_8(writer->quantizer, writer->format.alpha, at, pixels, count);
    else
        store_16(writer->quantizer, writer->format.alpha, at, pixels, count);
}

static void fail(png_structp png, const char *reason)
{
    ty_fail(png_get_error_ptr(png), TY_NOWHERE, "%s", reason);
}

static void put_bytes(png_structp png, png_bytep bytes, size_t size)
{
    if (fwrite(bytes, 1, size, png_get_io_ptr(png)) != size)
        fail(png, strerror(errno));
}

static void state_curve(png_structp png, png_infop info, ty_transfer curve)
{
    if (curve.kind == TY_TRANSFER_SRGB)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_gAMA(png, info, 1 / (curve.kind == TY_TRANSFER_POWER ? curve.gamma : 2.2));
}

static void write_header(ty_png_writer *writer)
{
    const ty_png_format *format = &writer->format;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &writer->trap, fail, fail);
    writer->png = png;
    writer->info = png_create_info_struct(png);
    if (!writer->info)
        ty_fail(&writer->trap, TY_NOWHERE, "out of memory");
    png_set_write_fn(png, writer->out, put_bytes, NULL);

    /* In a sky, differences from the pixel to the left are mostly runs. zlib's usual search for
     * matches takes four times as long, for a file that is a tenth smaller. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_set_compression_buffer_size(png, CHUNK_SIZE);

    png_set_IHDR(png, writer->info, (png_uint_32)format->width, (png_uint_32)format->height,
                 (int)format->bits, format->alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    state_curve(png, writer->info, format->file);
    png_write_info(png, writer->info);
}

static void write_due_rows(void *context)
{
    ty_png_writer *writer = context;
    if (writer->rows_written == 0)
        write_header(writer);
    for (; writer->rows_written < writer->rows_due; writer->rows_written++)
        png_write_row(writer->png, writer->bytes + writer->rows_written * writer->row_size);
    if (writer->rows_written < writer->format.height)
        return;
    png_write_end(writer->png, NULL);
    if (fflush(writer->out) != 0)
        fail(writer->png, strerror(errno));
}

/* Claims the ready rows that come next, if there are any and nobody is writing. */
static bool take_turn(ty_png_writer *writer)
{
    size_t end = writer->rows_due;
    while (end < writer->format.height && writer->row_ready[end])
        end++;
    if (writer->busy || writer->failed || end == writer->rows_due)
        return false;
    writer->rows_due = end;
    writer->busy = true;
    return true;
}

bool ty_png_finish_rows(ty_png_writer *writer, size_t top, size_t bottom)
{
    pthread_mutex_lock(&writer->lock);
    for (size_t y = top; y < bottom; y++)
        writer->row_ready[y] = true;
    while (take_turn(writer)) {
        pthread_mutex_unlock(&writer->lock);
        bool written = ty_protect(&writer->trap, write_due_rows, writer);
        pthread_mutex_lock(&writer->lock);
        writer->failed = !written;
        writer->busy = false;
    }
    bool sound = !writer->failed;
    pthread_mutex_unlock(&writer->lock);
    return sound;
}

const char *ty_png_close(ty_png_writer *writer)
{
    png_destroy_write_struct(&writer->png, &writer->info);
    pthread_mutex_destroy(&writer->lock);
    return writer->failed ? writer->trap.reason : NULL;
}
