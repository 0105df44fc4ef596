#include "image/image.h"

#include <string.h>

#include "base/vector.h"
#include "image/reader.h"

static const struct {
    const char *signature;
    ty_decoder *decode;
} formats[] = {
    {"\x89P", ty_png_decode}, {"\xff\xd8", ty_jpeg_decode}, {"GI", ty_gif_decode},
    {"BM", ty_bmp_decode},    {"P2", ty_pnm_decode},        {"P3", ty_pnm_decode},
    {"P5", ty_pnm_decode},    {"P6", ty_pnm_decode},        {"#?", ty_radiance_decode},
    {"v/", ty_exr_decode},
};

static void decode_any(ty_reader *reader)
{
    char signature[2];
    ty_reader_take(reader, signature, sizeof signature);
    rewind(reader->file);
    for (size_t i = 0; i < TY_COUNT(formats); i++) {
        if (memcmp(signature, formats[i].signature, sizeof signature) == 0) {
            formats[i].decode(reader);
            return;
        }
    }
    ty_targa_decode(reader); /* It has no signature. */
}

static void find_ranges(ty_image *image)
{
    image->most = 1;
    if (!image->is_float && !image->has_alpha)
        return;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++) {
            double values[4];
            ty_image_values(image, &(ty_decoding){0}, x, y, values);
            double opacity = ty_image_opacity(values[3]);
            for (int i = 0; i < 3; i++) {
                image->least = ty_min(image->least, values[i]);
                image->most = ty_max(image->most, values[i]);
                image->has_clear_color |= opacity == 0 && values[i] > 0.5 / UINT8_MAX;
            }
        }
}

const ty_image *ty_image_read(ty_arena *arena, const char *path)
{
    ty_image *image = TY_NEW(arena, ty_image);
    ty_reader_run(arena, "image", path, decode_any, image);
    find_ranges(image);
    return image;
}
