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

static ty_elevations in_metres(ty_parser *p, ty_arena *scratch, const ty_image *image)
{
    ty_elevations all = ty_elevations_create(scratch, p->pool, image->width, image->height);
    for (size_t row = 0; row < all.rows; row++) {
        const float *samples = image->samples;
        samples += (all.rows - 1 - row) * all.columns * image->channels;
        for (size_t x = 0; x < all.columns; x++)
            ty_elevations_row(&all, row)[x] =
                samples[x * image->channels] * (float)image->white_height;
    }
    return all;
}

/* In a colour image of 8 bits or of floats, red is the high byte of the height and green the low
 * one. */
static uint16_t height_at(const ty_image *image, const ty_decoding *decoding, size_t x, size_t y)
{
    if (image->palette)
        return (uint16_t)(ty_image_sample(image, x, y, 0) << 8);
    double values[4];
    ty_image_values(image, decoding, x, y, values);
    ty_rgb color = ty_rgb_of((float)values[0], (float)values[1], (float)values[2]);
    if (image->channels >= 3 && image->max <= UINT8_MAX)
        return (uint16_t)lround(ty_clamp((256.0 * color.r + color.g) * UINT8_MAX, 0, UINT16_MAX));
    double height = image->channels < 3 ? color.r : ty_rgb_grey(color);
    return (uint16_t)lround(ty_clamp(height, 0, 1) * UINT16_MAX);
}

typedef struct picture_reader {
    const ty_picture_builder *picture;
    ty_decoding decoding;
    size_t columns;
    uint16_t *heights;
} picture_reader;

static void find_levels(void *context, size_t row, ty_worker *worker)
{
    (void)worker;
    const picture_reader *own = context;
    const ty_image *image = own->picture->picture.image;
    for (size_t x = 0, y = image->height - 1 - row; x < own->columns; x++)
        own->heights[row * own->columns + x] =
            height_at(image, &own->decoding, x, y) |
            (own->picture->potential ? height_at(image, &own->decoding, own->columns + x, y) >> 8
                                     : 0);
}

static ty_height_field levels_of(ty_parser *p, ty_arena *arena, const ty_picture_builder *picture)
{
    const ty_image *image = picture->picture.image;
    size_t columns = picture->potential ? image->width / 2 : image->width;
    picture_reader own = {picture, ty_picture_data_decoding(p, picture), columns,
                          ty_pool_alloc(p->pool, arena, columns * image->height, sizeof(uint16_t))};
    ty_pool_run(p->pool, image->height, find_levels, &own);
    return (ty_height_field){.heights = own.heights, .columns = columns, .rows = image->height};
}

static ty_elevations from_levels(ty_parser *p, ty_arena *scratch, const ty_picture_builder *picture)
{
    ty_height_field field = levels_of(p, scratch, picture);
    ty_elevations all = ty_elevations_create(scratch, p->pool, field.columns, field.rows);
    for (size_t i = 0; i < ty_elevations_size(&all); i++)
        all.heights[i] = (float)field.heights[i] / UINT16_MAX;
    return all;
}

typedef struct reshaping {
    const ty_field *field;
    const ty_elevations *all;
} reshaping;

static void reshape_row(void *context, size_t row, ty_worker *worker)
{
    enum { RUN = 16 * TY_BATCH_STEP };
    const reshaping *own = context;
    const ty_elevations *all = own->all;
    double x[RUN], y[RUN] = {0}, z[RUN];
    float values[RUN];
    for (size_t first = 0; first < all->columns; first += RUN) {
        float *heights = ty_elevations_row(all, row) + first;
        size_t count = ty_fewer(RUN, all->columns - first);
        for (size_t i = 0; i < RUN; i++) {
            x[i] = (double)(first + i) / ty_max((double)all->columns - 1, 1);
            y[i] = i < count ? heights[i] : 0;
            z[i] = (double)row / ty_max((double)all->rows - 1, 1);
        }
        ty_check_cancel(&worker->errors);
        ty_field_batch(own->field, &(ty_points){x, y, z, .count = RUN}, (float *const[]){values});
        for (size_t i = 0; i < count; i++)
            heights[i] = isfinite(values[i]) ? values[i] : 0;
    }
}

/* The shape has 16 bits over the heights' range. Its step is a power of two, so whole metres stay
 * exact. */
static ty_shape shape_of(ty_parser *p, ty_arena *arena, const ty_height_field_builder *builder,
                         const ty_elevations *all)
{
    size_t count = ty_elevations_size(all);
    ty_range range = ty_elevations_range(all);
    double spread = ty_range_width(range) > 0 ? ty_range_width(range) : 1;
    double step = exp2(ceil(log2(spread / UINT16_MAX))), span = step * UINT16_MAX;
    uint16_t *levels = TY_NEW_ARRAY(arena, uint16_t, count);
    for (size_t i = 0; i < count; i++)
        levels[i] = (uint16_t)ty_min((all->heights[i] - range.low) / step + 0.5, UINT16_MAX);

    ty_height_field field = {levels, all->columns, all->rows,
                             (builder->water_level - range.low) / span, builder->smooth};
    ty_shape shape = ty_shape_height_field(arena, p->pool, &field);
    ty_transform stretch = ty_transform_scale(ty_vec(1, span, 1)),
                 lift = ty_transform_translate(ty_vec(0, range.low, 0)),
                 both = ty_transform_then(&stretch, &lift);
    ty_shape_transform(arena, &shape, TY_CLONE(arena, &both));
    return shape;
}

static ty_shape eroded_shape(ty_parser *p, ty_arena *arena, ty_arena *scratch,
                             const ty_height_field_builder *builder, const ty_elevations *all)
{
    ty_erode(scratch, p->pool, all, &builder->erosion);
    return shape_of(p, arena, builder, all);
}

/* Erosion takes far longer than the rest, so later frames take over its results. Only the first few
 * are kept, since a loop may make and drop any number. */
enum { MOST_KEPT = 8 };

static ty_shape kept_shape(ty_parser *p, ty_arena *scratch, const ty_height_field_builder *builder,
                           const ty_elevations *all)
{
    const double settings[] = {(double)all->columns, builder->erosion.amount,
                               builder->erosion.talus, builder->water_level, builder->smooth};
    ty_digest key = ty_digest_of("eroded land");
    ty_digest_bytes(&key, settings, sizeof settings);
    ty_digest_bulk(&key, all->heights, ty_elevations_size(all) * sizeof(float));
    ty_frame_cache_entry *made = ty_frame_cache_find(p->frame_cache, key, p->errors);
    if (!made->value) {
        ty_shape shape = eroded_shape(p, &made->arena, scratch, builder, all);
        made->value = TY_CLONE(&made->arena, &shape);
    }
    return *(const ty_shape *)made->value;
}

ty_shape ty_height_field_end(ty_parser *p, const ty_height_field_builder *builder)
{
    const ty_image *image = builder->picture->picture.image;
    bool has_levels = image->white_height == 0;
    if (has_levels && !builder->reshape && builder->erosion.amount == 0) {
        ty_height_field field = levels_of(p, p->arena, builder->picture);
        field.water_level = isinf(builder->water_level) ? 0 : builder->water_level;
        field.smooth = builder->smooth;
        return ty_shape_height_field(p->arena, p->pool, &field);
    }
    ty_arena *scratch = ty_arena_nest(p->arena);
    ty_elevations all =
        has_levels ? from_levels(p, scratch, builder->picture) : in_metres(p, scratch, image);
    if (builder->reshape)
        ty_pool_run(
            p->pool, all.rows, reshape_row,
            &(reshaping){ty_field_of_function(ty_build_compiler(p), builder->reshape, NULL), &all});
    bool is_kept = builder->erosion.amount > 0 && p->eroded_lands++ < MOST_KEPT;
    ty_shape shape = is_kept ? kept_shape(p, scratch, builder, &all)
                             : eroded_shape(p, p->arena, scratch, builder, &all);
    ty_arena_free(scratch);
    return shape;
}
