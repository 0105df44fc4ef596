#include "parser/build/height_fields.h"

#include "image/image.h"
#include "parser/build/shapes.h"

ty_height_field_builder *ty_height_field_of(ty_parser *p, const ty_picture_builder *picture)
{
    ty_height_field_builder builder = {picture, .water_level = -INFINITY};
    return TY_CLONE(p->arena, &builder);
}

void ty_height_field_reshape(ty_parser *p, ty_height_field_builder *builder,
                             const ty_function *function, ty_place place)
{
    if (function->parameter_count != 3 || function->width != 1)
        ty_fail(p->errors, place, "this function must take x, y and z, and give a number");
    builder->reshape = function;
}

void ty_height_field_erode(ty_parser *p, ty_height_field_builder *builder, ty_erosion erosion,
                           ty_place place)
{
    if (!(erosion.amount >= 0 && erosion.amount <= 4))
        ty_fail(p->errors, place, "the amount of erosion must be from 0 to 4");
    ty_check_positive(p, erosion.talus, "the slope of scree", place);
    builder->erosion = erosion;
}

static ty_elevations in_metres(ty_arena *scratch, const ty_image *image)
{
    ty_elevations all = {TY_NEW_ARRAY(scratch, float, image->width * image->height), image->width,
                         image->height};
    for (size_t row = 0; row < all.rows; row++) {
        const float *samples = image->samples;
        samples += (all.rows - 1 - row) * all.columns * image->channels;
        for (size_t x = 0; x < all.columns; x++)
            all.heights[row * all.columns + x] =
                samples[x * image->channels] * (float)image->white_height;
    }
    return all;
}

static ty_elevations from_levels(ty_arena *scratch, const ty_height_field *field)
{
    size_t count = field->columns * field->rows;
    ty_elevations all = {TY_NEW_ARRAY(scratch, float, count), field->columns, field->rows};
    for (size_t i = 0; i < count; i++)
        all.heights[i] = (float)field->heights[i] / UINT16_MAX;
    return all;
}

static void reshape(ty_parser *p, const ty_function *function, const ty_elevations *all)
{
    enum { RUN = 16 * TY_BATCH_STEP };
    const ty_field *field = ty_field_of_function(ty_build_compiler(p), function, NULL);
    double x[RUN], y[RUN] = {0}, z[RUN];
    float values[RUN];
    for (size_t row = 0; row < all->rows; row++)
        for (size_t first = 0; first < all->columns; first += RUN) {
            float *heights = &all->heights[row * all->columns + first];
            size_t count = (size_t)ty_min(RUN, (double)(all->columns - first));
            for (size_t i = 0; i < RUN; i++) {
                x[i] = (double)(first + i) / ty_max((double)all->columns - 1, 1);
                y[i] = i < count ? heights[i] : 0;
                z[i] = (double)row / ty_max((double)all->rows - 1, 1);
            }
            ty_check_cancel(p->errors);
            ty_field_batch(field, &(ty_points){x, y, z, .count = RUN}, (float *const[]){values});
            for (size_t i = 0; i < count; i++)
                heights[i] = isfinite(values[i]) ? values[i] : 0;
        }
}

/* The shape has 16 bits over the heights' range. Its step is a power of two, so whole metres stay
 * exact. */
static ty_shape shape_of(ty_parser *p, const ty_height_field_builder *builder,
                         const ty_elevations *all)
{
    size_t count = all->columns * all->rows;
    ty_range range = ty_elevations_range(all);
    double spread = ty_range_width(range) > 0 ? ty_range_width(range) : 1;
    double step = exp2(ceil(log2(spread / UINT16_MAX))), span = step * UINT16_MAX;
    uint16_t *levels = TY_NEW_ARRAY(p->arena, uint16_t, count);
    for (size_t i = 0; i < count; i++)
        levels[i] = (uint16_t)ty_min((all->heights[i] - range.low) / step + 0.5, UINT16_MAX);

    ty_height_field field = {levels, all->columns, all->rows,
                             (builder->water_level - range.low) / span, builder->smooth};
    ty_shape shape = ty_shape_height_field(p->arena, &field);
    ty_transform stretch = ty_transform_scale(ty_vec(1, span, 1)),
                 lift = ty_transform_translate(ty_vec(0, range.low, 0)),
                 both = ty_transform_then(&stretch, &lift);
    ty_shape_transform(p->arena, &shape, TY_CLONE(p->arena, &both));
    return shape;
}

ty_shape ty_height_field_end(ty_parser *p, const ty_height_field_builder *builder)
{
    const ty_image *image = builder->picture->picture.image;
    ty_height_field *field =
        image->white_height == 0 ? ty_height_field_begin(p, builder->picture) : NULL;
    if (field && !builder->reshape && builder->erosion.amount == 0) {
        field->water_level = isinf(builder->water_level) ? 0 : builder->water_level;
        field->smooth = builder->smooth;
        return ty_shape_height_field(p->arena, field);
    }
    ty_arena *scratch = ty_arena_nest(p->arena);
    ty_elevations all = field ? from_levels(scratch, field) : in_metres(scratch, image);
    if (builder->reshape)
        reshape(p, builder->reshape, &all);
    ty_erode(scratch, &all, &builder->erosion);
    ty_shape shape = shape_of(p, builder, &all);
    ty_arena_free(scratch);
    return shape;
}
