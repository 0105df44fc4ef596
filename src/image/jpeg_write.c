/* JPEG output. */
#include "image/writer.h"

#include <errno.h>
#include <jpeglib.h>

#include <jerror.h>

typedef struct state {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
} state;

static void fail(j_common_ptr jpeg)
{
    char reason[JMSG_LENGTH_MAX];
    const char *system_reason = strerror(errno);
    jpeg->err->format_message(jpeg, reason);
    ty_fail(jpeg->client_data, TY_NOWHERE, "%s",
            jpeg->err->msg_code == JERR_FILE_WRITE ? system_reason : reason);
}

static void write_header(ty_writer *writer)
{
    const ty_layout *layout = &writer->canvas->layout;
    state *own = writer->state = TY_NEW(&writer->arena, state);
    j_compress_ptr jpeg = &own->jpeg;
    jpeg->err = jpeg_std_error(&own->errors);
    jpeg->client_data = &writer->errors;
    own->errors.error_exit = fail;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, writer->out);
    jpeg->image_width = (JDIMENSION)layout->width;
    jpeg->image_height = (JDIMENSION)layout->height;
    jpeg->input_components = (int)writer->canvas->channels;
    jpeg->in_color_space = layout->grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, writer->quality, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; /* Full chroma. */
    jpeg_start_compress(jpeg, TRUE);
}

static void write_rows(ty_writer *writer, int top, int bottom)
{
    if (top == 0)
        write_header(writer);
    state *own = writer->state;
    for (int y = top; y < bottom; y++)
        jpeg_write_scanlines(&own->jpeg, (JSAMPROW[]){ty_canvas_at(writer->canvas, 0, y)}, 1);
    if (bottom == writer->canvas->layout.height)
        jpeg_finish_compress(&own->jpeg);
}

static void close_jpeg(ty_writer *writer)
{
    state *own = writer->state;
    jpeg_destroy_compress(&own->jpeg);
}

const ty_file_format ty_format_jpeg = {.name = "JPEG",
                                       .least_bits = 8,
                                       .most_bits = 8,
                                       .most_side = JPEG_MAX_DIMENSION,
                                       .write = write_rows,
                                       .close = close_jpeg};
