#include "image/image.h"

#include <string.h>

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

const ty_image *ty_image_read(ty_arena *arena, const char *path)
{
    ty_image *image = TY_NEW(arena, ty_image);
    ty_reader_run(arena, "image", path, decode_any, image);
    return image;
}
