/* JPEG input. */
#include "image/reader.h"

#include <jpeglib.h>

#include <jerror.h>

static void fail(j_common_ptr jpeg)
{
    char reason[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, reason);
    const ty_reader *reader = jpeg->client_data;
    ty_fail(reader->arena->errors, TY_NOWHERE, "%s", reason);
}

/* libjpeg only warns of missing data, and would make up the rest of the picture. */
static void hear(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER))
        fail(jpeg);
}

static void read_pixels(void *context)
{
    j_decompress_ptr jpeg = context;
    ty_reader *reader = jpeg->client_data;
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, reader->file);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->num_components != 1 && jpeg->num_components != 3)
        ty_fail(reader->arena->errors, TY_NOWHERE, "it is neither grey nor RGB");

    ty_image *image = reader->result;
    *image = (ty_image){.width = jpeg->image_width,
                        .height = jpeg->image_height,
                        .channels = (unsigned)jpeg->num_components,
                        .max = UINT8_MAX};
    unsigned char *samples = ty_reader_allocate_samples(reader, image, 1024);
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < image->height) {
        JSAMPROW row = samples + jpeg->output_scanline * ty_image_row_size(image);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
}

void ty_jpeg_decode(ty_reader *reader)
{
    struct jpeg_error_mgr manager;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&manager), .client_data = reader};
    manager.error_exit = fail;
    manager.emit_message = hear;

    ty_error_context *errors = reader->arena->errors;
    bool decoded = ty_protect(errors, read_pixels, &jpeg);
    jpeg_destroy_decompress(&jpeg);
    if (!decoded)
        ty_fail(errors, TY_NOWHERE, "%s", errors->reason);
}
