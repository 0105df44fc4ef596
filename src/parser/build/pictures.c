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

static void sample_colors(ty_parser *p, const ty_function *function, const ty_image *image,
                          uint16_t *level)
{
    int generator = ty_build_settings(p).noise_generator;
    for (size_t row = 0; row < image->height; row++)
        for (size_t column = 0; column < image->width; column++) {
            double point[3] = {coordinate(column, image->width), coordinate(row, image->height)};
            double value[TY_COLOR_WIDTH];
            ty_check_cancel(p->errors);
            ty_function_call(function, point, generator, value);
            for (unsigned i = 0; i < image->channels; i++)
                *level++ = level_of(i < 3 ? value[i] : 1 - value[TY_COLOR_WIDTH - 1]);
        }
}

static void sample_numbers(ty_parser *p, const ty_function *function, const ty_image *image,
                           uint16_t *level)
{
    enum { RUN = 16 * TY_BATCH_STEP };
    const ty_field *field = ty_field_of_function(ty_build_compiler(p), function, NULL);
    double x[RUN], y[RUN], z[RUN] = {0};
    float values[RUN];
    for (size_t first = 0, count = image->width * image->height; first < count; first += RUN) {
        for (size_t i = 0; i < RUN; i++) {
            x[i] = coordinate((first + i) % image->width, image->width);
            y[i] = coordinate((first + i) / image->width, image->height);
        }
        ty_check_cancel(p->errors);
        ty_field_batch(field, &(ty_points){x, y, z, .count = RUN}, (float *const[]){values});
        for (size_t i = 0; i < RUN && first + i < count; i++)
            level[first + i] = level_of(values[i]);
    }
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
    uint16_t *levels =
        TY_NEW_ARRAY(p->arena, uint16_t, image.width * image.height * image.channels);
    (colored ? sample_colors : sample_numbers)(p, function, &image, levels);
    image.samples = levels;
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
