#include "parser/build/pictures.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "parser/build/files.h"

static ty_picture_builder *begin(ty_parser *p, const ty_image *image)
{
    ty_picture_builder *builder = TY_NEW(p->arena, ty_picture_builder);
    builder->picture.image = image;
    builder->premultiplied = image->premultiplied;
    builder->picture.repeat[0] = builder->picture.repeat[1] = 1;
    return builder;
}

static bool is_format(const char *format, const char *wanted)
{
    return format && strcmp(format, wanted) == 0;
}

static const ty_image *read_hgt(ty_parser *p, const char *name, ty_place place)
{
    const char *path = ty_file_path(p, "hgt", name, place);
    ty_frame_cache_entry *file = ty_file_entry(p, path, "hgt");
    if (!file->value)
        file->value = (void *)ty_image_read_hgt(&file->arena, path);
    return ty_file_value(p, file, path);
}

ty_picture_builder *ty_picture_read(ty_parser *p, const char *format, const char *name,
                                    ty_place place)
{
    if (is_format(format, "iff"))
        ty_fail(p->errors, place, "the image format 'iff' is not supported; convert it to png");
    const char *ending = strrchr(name, '.');
    if (is_format(format, "hgt") || (ending && strcasecmp(ending, ".hgt") == 0))
        return begin(p, read_hgt(p, name, place));
    ty_picture_builder *builder = begin(p, ty_file_image(p, format, name, place));
    builder->potential = is_format(format, "pot");
    return builder;
}

/* A value beyond [0, 1] wraps round. */
static uint16_t level_of(double value)
{
    return isfinite(value) ? (uint16_t)(int32_t)fmod(value * UINT16_MAX, UINT16_MAX + 1) : 0;
}

/* The top row is at y = 0, and the outer pixels lie on the edges of the square. */
static double coordinate(size_t pixel, size_t count)
{
    return (double)pixel / ty_max((double)count - 1, 1);
}

/* A task samples one run of so many pixels, in the order in which they are stored. */
enum { RUN = 128 * TY_BATCH_STEP };

typedef struct sampler {
    const ty_image *image;
    uint16_t *levels;
    const ty_function *function;
    int noise_generator;
    const ty_field *field; /* For a function that gives a number. */
} sampler;

static void sample_colors(void *context, size_t run, ty_worker *worker)
{
    const sampler *s = context;
    size_t width = s->image->width, end = ty_fewer((run + 1) * RUN, width * s->image->height);
    for (size_t at = run * RUN; at < end; at++) {
        double point[3] = {coordinate(at % width, width), coordinate(at / width, s->image->height)};
        double value[TY_COLOR_WIDTH];
        ty_check_cancel(&worker->errors);
        ty_function_call(s->function, point, s->noise_generator, value);
        for (size_t i = 0; i < 4; i++)
            s->levels[4 * at + i] = level_of(i < 3 ? value[i] : 1 - value[TY_COLOR_WIDTH - 1]);
    }
}

static void sample_numbers(void *context, size_t run, ty_worker *worker)
{
    (void)worker;
    const sampler *s = context;
    size_t width = s->image->width, height = s->image->height, first = run * RUN;
    size_t count = ty_fewer(width * height - first, RUN);
    double x[RUN], y[RUN], z[RUN] = {0};
    float values[RUN];
    for (size_t i = 0; i < count; i++) {
        x[i] = coordinate((first + i) % width, width);
        y[i] = coordinate((first + i) / width, height);
    }
    ty_points points = ty_points_padded(x, y, z, count);
    ty_field_batch(s->field, &points, (float *const[]){values});
    for (size_t i = 0; i < count; i++)
        s->levels[first + i] = level_of(values[i]);
}

ty_picture_builder *ty_picture_compute(ty_parser *p, int width, int height,
                                       const ty_function *function, ty_place place)
{
    bool colored = function->width == TY_COLOR_WIDTH;
    if (function->parameter_count != 3 || (function->width != 1 && !colored))
        ty_fail(p->errors, place,
                "this function must take x, y and z, and give a number or a colour");
    ty_image image = {.width = (size_t)ty_check_range(p, width, 1, INT_MAX, "the width", place),
                      .height = (size_t)ty_check_range(p, height, 1, INT_MAX, "the height", place),
                      .channels = colored ? 4 : 1,
                      .max = UINT16_MAX,
                      .has_alpha = colored,
                      .is_raw = true};
    if (image.width * image.height > TY_IMAGE_MAX_PIXELS)
        ty_fail(p->errors, place, "an image may have at most %d pixels", TY_IMAGE_MAX_PIXELS);
    size_t pixels = image.width * image.height;
    sampler s = {&image, ty_arena_reserve(p->arena, pixels * image.channels, sizeof(uint16_t)),
                 function, ty_build_settings(p).noise_generator,
                 colored ? NULL : ty_field_of_function(ty_build_compiler(p), function, NULL)};
    ty_pool_run(p->pool, ty_parts_for(pixels, RUN), colored ? sample_colors : sample_numbers, &s);
    image.samples = s.levels;
    return begin(p, TY_CLONE(p->arena, &image));
}

void ty_picture_map_type(ty_parser *p, ty_picture_builder *builder, int type, ty_place place)
{
    if (type != TY_PROJECT_PLANAR && type != TY_PROJECT_SPHERICAL &&
        type != TY_PROJECT_CYLINDRICAL && type != TY_PROJECT_TOROIDAL && type != TY_PROJECT_ANGULAR)
        ty_fail(p->errors, place, "map_type must be 0, 1, 2, 5 or 7, not %d", type);
    builder->picture.projection = (ty_projection)type;
}

void ty_picture_interpolate(ty_parser *p, ty_picture_builder *builder, int type, ty_place place)
{
    ty_check_range(p, type, 0, 4, "interpolate", place);
    builder->picture.interpolation = type == 1 ? 0 : type;
}

void ty_picture_repeat(ty_parser *p, ty_picture_builder *builder, ty_vec3 times, ty_place place)
{
    for (int i = 0; i < 2; i++)
        builder->picture.repeat[i] = ty_check_positive(p, times.at[i], "an image's repeat", place);
}

void ty_picture_offset(ty_picture_builder *builder, ty_vec3 offset)
{
    builder->picture.offset[0] = offset.x;
    builder->picture.offset[1] = offset.y;
}

void ty_picture_bump_size(ty_picture_builder *builder, double size)
{
    builder->has_bump_size = true;
    builder->bump_size = size;
}

void ty_picture_change(ty_parser *p, ty_picture_builder *builder, ty_palette_change change,
                       ty_place place)
{
    const ty_image *image = builder->picture.image;
    if (!image->palette)
        ty_fail(p->errors, place, "this image has no palette, so only 'all' of it can be changed");
    ty_check_range(p, (int)change.index, 0, TY_PALETTE_SIZE - 1, "a palette index", place);
    TY_PUSH(p->arena, builder->changes) = change;
}

ty_decoding ty_picture_data_decoding(ty_parser *p, const ty_picture_builder *builder)
{
    return ty_file_decoding(p, builder->picture.image, builder->gamma, ty_transfer_power(1));
}

/* An untagged file is sRGB from version 3.7 on, and in the working gamma before. A stated `gamma`
 * acts even in a scene that has no working gamma. */
static ty_decoding color_decoding(ty_parser *p, const ty_picture_builder *builder)
{
    const ty_image *image = builder->picture.image;
    ty_transfer from = image->transfer, to = ty_build_settings(p).working_gamma;
    if (builder->gamma.kind != TY_TRANSFER_NONE) {
        from = builder->gamma;
        to = to.kind == TY_TRANSFER_NONE ? ty_transfer_power(1) : to;
    } else if (from.kind == TY_TRANSFER_NONE && !image->is_raw && !ty_build_before(p, 3.7)) {
        from = ty_transfer_srgb();
    }
    return ty_file_decoding(p, image, from, to);
}

void ty_pattern_builder_picture(ty_parser *p, ty_pattern_builder *builder, ty_pattern_kind kind,
                                ty_picture_builder *picture, ty_place place)
{
    const ty_image *image = picture->picture.image;
    bool in_color = kind == TY_PATTERN_IMAGE_MAP;
    picture->picture.decoding = (in_color ? color_decoding : ty_picture_data_decoding)(p, picture);
    picture->picture.premultiplied = in_color && picture->premultiplied && image->has_alpha;
    if (picture->picture.premultiplied && image->has_clear_color)
        ty_warn(p->log, place,
                "this premultiplied image glows where its alpha is 0, and a surface shows nothing "
                "there; give those pixels some alpha");
    picture->picture.alpha_scales_all = image->has_alpha && !ty_build_before(p, 3.8);
    picture->picture.changes = picture->changes.items;
    picture->picture.change_count = picture->changes.count;
    ty_pattern_builder_choose(p, builder, kind, place)->picture = &picture->picture;
    if (picture->has_bump_size)
        ty_pattern_builder_normal(p, builder, "bump_size", place)->amount =
            (float)picture->bump_size;
}

void ty_pattern_builder_material_map(ty_parser *p, ty_pattern_builder *builder,
                                     ty_picture_builder *picture, const ty_map *textures,
                                     ty_place place)
{
    picture->picture.use_index = true;
    ty_pattern_builder_picture(p, builder, TY_PATTERN_MATERIAL_MAP, picture, place);
    ty_pattern_builder_map(p, builder, textures, place);
}
