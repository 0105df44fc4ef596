/* Reading and writing files. Each test makes its own, in memory. */
#include "../unit.h"

#include <jpeglib.h>
#include <math.h>
#include <png.h>
#include <sys/mman.h>
#include <unistd.h>

#include "grid/df3.h"
#include "image/image.h"
#include "image/writer.h"

enum { WIDTH = 13, HEIGHT = 9 };

typedef struct sample {
    ty_arena *arena;
    FILE *file;
    const char *path;
} sample;

static sample open_sample(ty_arena *arena)
{
    int descriptor = memfd_create("sample", 0);
    return (sample){arena, fdopen(descriptor, "w+b"),
                    ty_arena_format(arena, "/proc/self/fd/%d", descriptor)};
}

static void read_image(void *context)
{
    const sample *own = context;
    ty_image_read(own->arena, own->path);
}

static void read_grid(void *context)
{
    const sample *own = context;
    ty_df3_read(own->arena, own->path);
}

/* Reads the sample, checks that it is refused when cut short anywhere before the last `spare`
 * bytes, and closes it. */
static const ty_image *read_whole_then_cut(sample *own, long spare)
{
    fflush(own->file);
    const ty_image *image = ty_image_read(own->arena, own->path);
    for (long size = ftell(own->file) - spare - 1; size >= 0; size--) {
        assert_int_equal(ftruncate(fileno(own->file), size), 0);
        assert_fails(own->arena->errors, read_image, own, own->path);
    }
    fclose(own->file);
    return image;
}

static ty_pixel pixel_at(size_t x, size_t y)
{
    float alpha = 0.5f + (float)x / 32;
    return (ty_pixel){ty_rgb_scale(ty_rgb_of((float)x / WIDTH, (float)y / HEIGHT, 0.25f), alpha),
                      alpha};
}

static void write_bottom_up(ty_arena *arena, FILE *out, const ty_file_format *format,
                            const ty_layout *layout)
{
    ty_canvas *canvas = ty_canvas_create(arena, layout);
    ty_writer writer = {.format = format, .canvas = canvas, .out = out, .quality = 90};
    ty_writer_open(&writer, NULL);
    for (int y = HEIGHT; y-- > 0;)
        for (int x = 0; x < WIDTH; x++) {
            ty_pixel pixel = pixel_at((size_t)x, (size_t)y);
            ty_canvas_store(canvas, &(ty_film_tile){{x, y, x + 1, y + 1}, &pixel, NULL});
            assert_true(ty_writer_advance(&writer));
        }
    ty_writer_close(&writer);
}

static ty_layout layout_of(unsigned bits, bool alpha, double gamma)
{
    return (ty_layout){WIDTH,
                       HEIGHT,
                       {0, 0, WIDTH, HEIGHT},
                       bits,
                       .alpha = alpha,
                       .working = ty_transfer_power(1),
                       .file = ty_transfer_power(gamma)};
}

static void check_round_trip(ty_arena *arena, unsigned bits, bool alpha)
{
    ty_layout layout = layout_of(bits, alpha, 2);
    sample own = open_sample(arena);
    write_bottom_up(arena, own.file, &ty_format_png, &layout);
    const ty_image *image = read_whole_then_cut(&own, 20);
    assert_true(image->width == WIDTH && image->height == HEIGHT && image->has_alpha == alpha);
    assert_int_equal(image->max, (1 << bits) - 1);
    assert_true(image->transfer.kind == TY_TRANSFER_POWER && image->transfer.gamma == 2);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        ty_pixel pixel = pixel_at(i % WIDTH, i / WIDTH);
        ty_texel texel = ty_image_texel(image, i % WIDTH, i / WIDTH);
        float cover = alpha ? pixel.alpha : 1, max = (float)image->max;
        for (int c = 0; c < 3; c++)
            assert_true(fabsf(texel.at[c] - sqrtf(pixel.rgb.at[c] / cover) * max) < 0.51f);
        assert_true(fabsf(texel.alpha - cover * max) < 0.51f);
    }
}

static void a_written_png_reads_back(void **state)
{
    for (unsigned kind = 0; kind < 4; kind++)
        check_round_trip(*state, kind < 2 ? 8 : 16, kind % 2);
}

static void every_lossless_format_reads_back_and_is_refused_when_cut(void **state)
{
    const ty_file_format *formats[] = {&ty_format_ppm, &ty_format_targa, &ty_format_targa_rle,
                                       &ty_format_bmp, &ty_format_hdr,   &ty_format_exr};
    for (size_t k = 0; k < TY_COUNT(formats); k++) {
        if (!formats[k]->write)
            continue;
        ty_layout layout = layout_of(formats[k]->least_bits, false, 1);
        sample own = open_sample(*state);
        write_bottom_up(*state, own.file, formats[k], &layout);
        const ty_image *image = read_whole_then_cut(&own, formats[k] == &ty_format_bmp ? 3 : 0);
        assert_true(image->width == WIDTH && image->height == HEIGHT);
        for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
            for (int c = 0; c < 3; c++) {
                double values[4];
                ty_image_values(image, &(ty_decoding){0}, i % WIDTH, i / WIDTH, values);
                assert_true(fabs(values[c] - pixel_at(i % WIDTH, i / WIDTH).rgb.at[c]) < 1.0 / 255);
            }
    }
}

/* An interlaced file of 2 bits a pixel, in which pixel (x, y) holds (x + y) mod 4. */
static const ty_image *two_bit_image(ty_arena *arena, int color_type)
{
    sample own = open_sample(arena);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, own.file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, 2, color_type, PNG_INTERLACE_ADAM7, 0, 0);
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {9, 9, 9}}, 4);
        png_set_tRNS(png, info, (png_byte[]){10, 20}, 2, NULL);
        png_set_sRGB(png, info, 0);
    }
    png_byte values[WIDTH + HEIGHT], *rows[HEIGHT];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = i % 4;
    for (size_t y = 0; y < HEIGHT; y++)
        rows[y] = values + y;
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    return read_whole_then_cut(&own, 20);
}

static void a_palette_keeps_its_indices(void **state)
{
    const ty_image *image = two_bit_image(*state, PNG_COLOR_TYPE_PALETTE);
    assert_true(image->palette_size == 4 && image->has_alpha);
    assert_int_equal(image->transfer.kind, TY_TRANSFER_SRGB);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            assert_int_equal(ty_image_sample(image, x, y, 0), (x + y) % 4);
    ty_texel second = ty_image_texel(image, 1, 0), third = ty_image_texel(image, 1, 1);
    assert_memory_equal(second.at, ((uint16_t[]){4, 5, 6, 20}), sizeof second);
    assert_memory_equal(third.at, ((uint16_t[]){7, 8, 9, 255}), sizeof third);
}

static void shallow_grey_is_widened(void **state)
{
    const ty_image *image = two_bit_image(*state, PNG_COLOR_TYPE_GRAY);
    ty_texel texel = ty_image_texel(image, 1, 1);
    assert_memory_equal(texel.at, ((uint16_t[]){170, 170, 170, 255}), sizeof texel);
    assert_int_equal(image->transfer.kind, TY_TRANSFER_NONE);
}

/* Red rises by 10 a column and green by 10 a row; blue is 100. */
static void write_jpeg(FILE *out)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, out);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        JSAMPLE row[WIDTH][3];
        for (int x = 0; x < WIDTH; x++)
            memcpy(row[x], (JSAMPLE[]){10 * x, 10 * y, 100}, sizeof row[x]);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){(JSAMPROW)row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
}

static void a_jpeg_reads_back(void **state)
{
    sample own = open_sample(*state);
    write_jpeg(own.file);
    const ty_image *image = read_whole_then_cut(&own, 2);
    ty_texel texel = ty_image_texel(image, 9, 4);
    assert_true(image->width == WIDTH && image->height == HEIGHT);
    assert_in_range(texel.r, 87, 93);
    assert_in_range(texel.g, 37, 43);
    assert_in_range(texel.b, 97, 103);
}

static sample sample_of(ty_arena *arena, const char *bytes, size_t size)
{
    sample own = open_sample(arena);
    fwrite(bytes, 1, size, own.file);
    fflush(own.file);
    return own;
}

static void a_df3_takes_its_depth_from_its_length(void **state)
{
    const char bytes[] = "\0\1\0\1\0\2\x40\xff\x80\0\xff\xff\xff\xff";
    const float expected[][2] = {{64 / 255.0f, 1}, {0x40ff / 65535.0f, 0.5f}, {0.253899f, 1}};
    for (size_t i = 0; i < 3; i++) {
        sample own = sample_of(*state, bytes, 6 + ((size_t)2 << i));
        const ty_grid *grid = ty_df3_read(*state, own.path);
        fclose(own.file);
        assert_true(grid->size[0] == 1 && grid->size[1] == 1 && grid->size[2] == 2);
        for (size_t z = 0; z < 2; z++)
            assert_float_equal(ty_grid_at(grid, 0, 0, z), expected[i][z], 1e-5);
    }
}

static void wrong_files_are_refused_with_a_reason(void **state)
{
    static const struct {
        void (*read)(void *context);
        const char *bytes;
        size_t size;
        const char *reason;
    } files[] = {
        {read_grid, "\xff\xff\xff\xff\xff\xff..", 8, "65535x65535x65535"},
        {read_grid, "\0\0\0\0\0\0", 6, "0x0x0"},
        {read_grid, "\0\1\0\1\0\1...", 9, "3 bytes follow"},
        {read_grid, "\0\1", 2, "ends too soon"},
        {read_image, "GIF89a", 6, "damaged"},
    };
    for (size_t i = 0; i < TY_COUNT(files); i++) {
        sample own = sample_of(*state, files[i].bytes, files[i].size);
        assert_fails(own.arena->errors, files[i].read, &own, files[i].reason);
        fclose(own.file);
    }
}

/* The region lies in the second of three tiles, and the preview has a pixel for each half tile. */
static void a_sparse_canvas_shows_only_its_region(void **state)
{
    enum { HALF = TY_TILE_SIZE / 2 };
    ty_layout layout = {3 * TY_TILE_SIZE, 1, {3 * HALF, 0, 4 * HALF, 1}, .bits = TY_FLOAT_BITS};
    ty_canvas *canvas = ty_canvas_create_sparse(*state, &layout);
    float white[3 * HALF];
    for (size_t i = 0; i < TY_COUNT(white); i++)
        white[i] = 1;
    ty_canvas_set_tile(canvas, 1, (const uint8_t *)white);
    uint8_t shown[6][3];
    ty_canvas_preview(canvas, 6, 1, shown[0]);
    for (int x = 0; x < 6; x++)
        assert_int_equal(shown[x][1], x == 3 ? UINT8_MAX : 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_sparse_canvas_shows_only_its_region),
        ARENA_TEST(a_written_png_reads_back),
        ARENA_TEST(every_lossless_format_reads_back_and_is_refused_when_cut),
        ARENA_TEST(a_palette_keeps_its_indices),
        ARENA_TEST(shallow_grey_is_widened),
        ARENA_TEST(a_jpeg_reads_back),
        ARENA_TEST(a_df3_takes_its_depth_from_its_length),
        ARENA_TEST(wrong_files_are_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
