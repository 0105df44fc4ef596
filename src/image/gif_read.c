/* GIF input, by giflib: the first picture, with its palette. */
#include "config.h"
#include "image/reader.h"

#ifdef HAVE_GIF
#include <gif_lib.h>

static int take(GifFileType *gif, GifByteType *bytes, int size)
{
    const ty_reader *reader = gif->UserData;
    return (int)fread(bytes, 1, (size_t)size, reader->file);
}

static void check(GifFileType *gif, bool succeeded)
{
    if (!succeeded)
        ty_reader_fail(gif->UserData, "%s",
                       gif->Error ? GifErrorString(gif->Error) : "it is damaged");
}

/* Returns the clear colour's index, or -1. */
static int find_picture(GifFileType *gif)
{
    int clear = -1, code = 0;
    for (GifRecordType type = UNDEFINED_RECORD_TYPE; type != IMAGE_DESC_RECORD_TYPE;) {
        check(gif, DGifGetRecordType(gif, &type) && type != TERMINATE_RECORD_TYPE);
        GifByteType *block = NULL;
        check(gif, type != EXTENSION_RECORD_TYPE || DGifGetExtension(gif, &code, &block));
        if (block && code == GRAPHICS_EXT_FUNC_CODE && block[0] == 4 && (block[1] & 1))
            clear = block[4];
        while (block)
            check(gif, DGifGetExtensionNext(gif, &block));
    }
    check(gif, DGifGetImageDesc(gif));
    return clear;
}

static void read_pixels(void *context)
{
    GifFileType *gif = context;
    ty_reader *reader = gif->UserData;
    int clear = find_picture(gif);
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    if (!map)
        ty_reader_fail(reader, "it has no palette");
    ty_texel *palette = TY_NEW_ARRAY(reader->arena, ty_texel, TY_PALETTE_SIZE);
    for (int i = 0; i < TY_PALETTE_SIZE; i++) {
        GifColorType color = i < map->ColorCount ? map->Colors[i] : (GifColorType){0};
        palette[i] =
            (ty_texel){.at = {color.Red, color.Green, color.Blue, i == clear ? 0 : UINT8_MAX}};
    }
    ty_image *image = reader->result;
    *image = (ty_image){.width = (size_t)gif->Image.Width,
                        .height = (size_t)gif->Image.Height,
                        .channels = 1,
                        .max = UINT8_MAX,
                        .palette = palette,
                        .palette_size = (unsigned)map->ColorCount,
                        .has_alpha = clear >= 0};
    unsigned char *samples = ty_reader_allocate_samples(reader, image, 4096);

    /* The first row and the step of each pass: a plain picture's one, then an interlaced one's. */
    static const size_t passes[][2] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    for (int pass = gif->Image.Interlace; pass < (gif->Image.Interlace ? 5 : 1); pass++)
        for (size_t y = passes[pass][0]; y < image->height; y += passes[pass][1])
            check(gif, DGifGetLine(gif, samples + y * image->width, gif->Image.Width));
}

void ty_gif_decode(ty_reader *reader)
{
    int error = 0;
    GifFileType *gif = DGifOpen(reader, take, &error);
    if (!gif)
        ty_reader_fail(reader, "it is damaged");
    bool decoded = ty_protect(reader->arena->errors, read_pixels, gif);
    DGifCloseFile(gif, &error);
    if (!decoded)
        ty_reader_fail(reader, "%s", reader->arena->errors->reason);
}
#else
void ty_gif_decode(ty_reader *reader)
{
    ty_reader_fail(reader, "this Tyndall was built without GIF (libgif-dev)");
}
#endif
