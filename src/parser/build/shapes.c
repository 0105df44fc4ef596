#include "parser/build/shapes.h"

#include "field/field.h"
#include "image/image.h"
#include "parser/build/patterns.h"

void ty_check_length(ty_parser *p, size_t count, int announced, const char *what, ty_place place)
{
    if (announced < 0 || count != (size_t)announced)
        ty_fail(p->trap, place, "%s announces %d entries, but has %zu", what, announced, count);
}

ty_shape ty_polygon_end(ty_parser *p, int announced, const ty_vectors *points, ty_place place)
{
    ty_check_length(p, points->count, announced, "this polygon", place);
    return ty_shape_polygon(p->arena, points->items, points->count);
}

/* In a colour image of 8 bits, red is the high byte of the height and green the low one. */
static uint16_t height_at(const ty_image *image, const float *levels, size_t x, size_t y)
{
    if (image->palette)
        return (uint16_t)(ty_image_sample(image, x, y, 0) << 8);
    ty_texel texel = ty_image_texel(image, x, y);

    ty_rgb color;
    for (int i = 0; i < 3; i++)
        color.at[i] = levels ? levels[texel.at[i]] : (float)texel.at[i] / (float)image->max;
    if (image->channels >= 3 && image->max == UINT8_MAX)
        return (uint16_t)lround(ty_min((256.0 * color.r + color.g) * UINT8_MAX, UINT16_MAX));
    double height = image->channels < 3 ? color.r : ty_rgb_grey(color);
    return (uint16_t)lround(ty_clamp(height, 0, 1) * UINT16_MAX);
}

ty_height_field *ty_height_field_begin(ty_parser *p, const ty_picture_draft *picture)
{
    const ty_image *image = picture->picture.image;
    const float *levels = ty_picture_data_levels(p, picture);
    uint16_t *heights = TY_NEW_ARRAY(p->arena, uint16_t, image->width * image->height);
    for (size_t row = 0; row < image->height; row++)
        for (size_t x = 0; x < image->width; x++)
            heights[row * image->width + x] = height_at(image, levels, x, image->height - 1 - row);
    ty_height_field field = {.heights = heights, .columns = image->width, .rows = image->height};
    return TY_CLONE(p->arena, &field);
}

ty_isosurface *ty_isosurface_begin(ty_parser *p, const ty_function *function, ty_place place)
{
    ty_function_require_scalar(p, function, place);
    ty_isosurface isosurface = {
        .field = ty_field_of_function(ty_build_compiler(p), function, NULL),
        .container = ty_shape_box(p->arena, ty_vec(-1, -1, -1), ty_vec(1, 1, 1)),
        .accuracy = 0.001,
    };
    return TY_CLONE(p->arena, &isosurface);
}
