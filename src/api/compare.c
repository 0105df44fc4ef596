/* How far two pictures are apart. */
#include "api/encoding.h"
#include "base/vector.h"
#include "image/image.h"

typedef struct comparison {
    tyndall_job *job;
    const char *paths[2];
    double gain;
    ty_writer writer;

    ty_arena arena;
    const ty_image *images[2];
    ty_decoding decodings[2]; /* From whole numbers to sRGB. */
    ty_canvas *canvas;
    double squares;
    tyndall_difference result;
} comparison;

static void load(comparison *own, int which)
{
    const ty_image *image = own->images[which] = ty_image_read(&own->arena, own->paths[which]);
    if (image->is_float)
        return;
    float *shown = TY_NEW_ARRAY(&own->arena, float, image->max + 1);
    for (unsigned i = 0; i <= image->max; i++)
        shown[i] =
            (float)ty_transfer_convert(image->transfer, ty_transfer_srgb(), (double)i / image->max);
    own->decodings[which].levels = shown;
}

/* The colour is that over black, in sRGB. */
static ty_pixel pixel_of(const comparison *own, int which, int x, int y)
{
    const ty_image *image = own->images[which];
    double values[4];
    ty_image_values(image, &own->decodings[which], (size_t)x, (size_t)y, values);
    ty_pixel pixel = {.alpha = (float)values[3]};
    for (int i = 0; i < 3 && pixel.alpha > 0; i++) {
        double shown = image->is_float
                           ? ty_transfer_encode(ty_transfer_srgb(), values[i] / values[3])
                           : values[i];
        pixel.rgb.at[i] = pixel.alpha * (float)ty_min(shown, 1);
    }
    return pixel;
}

static ty_pixel measure(comparison *own, int x, int y)
{
    ty_pixel a = pixel_of(own, 0, x, y), b = pixel_of(own, 1, x, y), shown = {.alpha = 1};
    double in_alpha = fabsf(a.alpha - b.alpha), most = in_alpha;
    own->squares += in_alpha * in_alpha;
    for (int i = 0; i < 3; i++) {
        double apart = fabsf(a.rgb.at[i] - b.rgb.at[i]);
        own->squares += apart * apart;
        most = ty_max(most, apart);
        shown.rgb.at[i] = (float)(own->gain * ty_max(apart, in_alpha));
    }
    own->result.max = ty_max(own->result.max, most);
    own->result.differing_pixels += most > 0.5 / UINT16_MAX;
    return shown;
}

static void measure_row(comparison *own, int y, int width)
{
    ty_pixel pixels[TY_TILE_SIZE];
    for (int left = 0; left < width; left += TY_TILE_SIZE) {
        ty_film_tile film_tile = {
            {left, y, (int)ty_min(left + TY_TILE_SIZE, width), y + 1}, pixels, NULL};
        for (int x = left; x < film_tile.area.right; x++)
            pixels[x - left] = measure(own, x, y);
        if (own->canvas)
            ty_canvas_store(own->canvas, &film_tile);
    }
}

static void compare(void *context)
{
    comparison *own = context;
    ty_error_context *errors = &own->job->errors;
    load(own, 0);
    load(own, 1);
    const ty_image *a = own->images[0], *b = own->images[1];
    if (a->width != b->width || a->height != b->height)
        ty_fail(errors, TY_NOWHERE, "'%s' is %zux%zu, but '%s' is %zux%zu", own->paths[0], a->width,
                a->height, own->paths[1], b->width, b->height);
    ty_layout layout = {.width = (int)a->width,
                        .height = (int)a->height,
                        .region = {0, 0, (int)a->width, (int)a->height},
                        .working = ty_transfer_srgb()};
    if (own->writer.out) {
        layout = ty_encoding_for(own->job, own->writer.format, layout);
        own->writer.canvas = own->canvas = ty_canvas_create(&own->arena, &layout);
    }
    for (int y = 0; y < layout.height; y++) {
        ty_check_cancel(errors);
        measure_row(own, y, layout.width);
    }
    if (own->canvas)
        ty_encoding_advance(&own->writer, errors);
    own->result.pixels = a->width * a->height;
    own->result.rms =
        sqrt(own->squares / (double)own->result.pixels / (a->has_alpha || b->has_alpha ? 4 : 3));
}

tyndall_status tyndall_compare(tyndall_job *job, const char *first, const char *second,
                               tyndall_difference *result, FILE *out, tyndall_format format,
                               double gain)
{
    if (out && !ty_encoding_format(format))
        return ty_job_refuse(job, TYNDALL_INVALID, "the difference needs the format of a picture");
    comparison own = {job,
                      {first, second},
                      gain,
                      {.format = ty_encoding_format(format), .out = out},
                      .arena = {.errors = &job->errors}};
    ty_encoding_begin(job, &own.writer);
    tyndall_status status = ty_job_supervise(job, compare, &own);
    ty_writer_close(&own.writer);
    ty_arena_free(&own.arena);
    *result = own.result;
    return status;
}
