/* PNG input. libpng allocates from the reader's scratch arena, so a failure frees nothing. */
#include <png.h>

#include "image/reader.h"

static void *allocate(png_structp png, png_alloc_size_t size)
{
    ty_reader *reader = png_get_mem_ptr(png);
    return ty_arena_alloc(&reader->scratch, size / sizeof(max_align_t) + 1, sizeof(max_align_t));
}

static void keep(png_structp png, void *memory)
{
    (void)png, (void)memory;
}

static void fail(png_structp png, const char *reason)
{
    const ty_reader *reader = png_get_error_ptr(png);
    ty_fail(reader->arena->errors, TY_NOWHERE, "%s", reason);
}

/* The warnings concern optional chunks, which leave the pixels whole. */
static void ignore(png_structp png, const char *warning)
{
    (void)png, (void)warning;
}

static void take(png_structp png, png_bytep bytes, size_t size)
{
    ty_reader_take(png_get_io_ptr(png), bytes, size);
}

static ty_transfer stated_transfer(png_structp png, png_infop info)
{
    double file_gamma = 0;
    if (png_get_valid(png, info, PNG_INFO_sRGB))
        return ty_transfer_srgb();
    if (png_get_gAMA(png, info, &file_gamma) && file_gamma > 0)
        return ty_transfer_power(1 / file_gamma);
    return (ty_transfer){0};
}

static void read_palette(ty_arena *arena, png_structp png, png_infop info, ty_image *image)
{
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int color_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colors, &color_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);

    ty_texel *palette = TY_NEW_ARRAY(arena, ty_texel, TY_PALETTE_SIZE);
    for (int i = 0; i < TY_PALETTE_SIZE; i++) {
        png_color color = i < color_count ? colors[i] : (png_color){0};
        uint16_t alpha = i < alpha_count ? alphas[i] : UINT8_MAX;
        palette[i] = (ty_texel){.at = {color.red, color.green, color.blue, alpha}};
    }
    image->palette = palette;
    image->palette_size = (unsigned)color_count;
    image->has_alpha = alpha_count > 0;
}

/* Asks for whole bytes or native 16-bit words, and returns the number of interlace passes. */
static int choose_layout(ty_arena *arena, png_structp png, png_infop info, ty_image *image)
{
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(arena, png, info, image);
        png_set_packing(png);
    } else {
        png_set_expand(png);
    }
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    image->channels = png_get_channels(png, info);
    image->max = (1u << png_get_bit_depth(png, info)) - 1;
    image->has_alpha |= image->channels % 2 == 0;
    return passes;
}

void ty_png_decode(ty_reader *reader)
{
    ty_image *image = reader->result;
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, fail, ignore, reader,
                                               allocate, keep);
    if (!png)
        ty_fail(reader->arena->errors, TY_NOWHERE, "libpng did not start");
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, reader, take);
    png_read_info(png, info);
    image->transfer = stated_transfer(png, info);

    int passes = choose_layout(reader->arena, png, info, image);
    unsigned char *samples = ty_reader_allocate_samples(reader, image, 8 * 1032);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, samples + y * ty_image_row_size(image), NULL);
}
