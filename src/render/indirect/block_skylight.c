#include "render/indirect/block_skylight.h"

typedef struct blend {
    const ty_pixel_block *block;
    ty_block_mask pixels;
    ty_block_colors *sums;
    ty_float8 weights[TY_BLOCK_ROWS];
} blend;

/* As in irradiance_cache.c, for eight points at once. */
static void blend_in(void *context, const ty_cache_record *record)
{
    blend *b = context;
    const ty_irradiance *light = record->light;
    ty_vec8 view = ty_vec8_vector(record->view), normal = ty_vec8_vector(record->normal);
    ty_float8 per_radius = ty_float8_all((float)(1 / record->radius)),
              per_length = ty_float8_all((float)(1 / ty_cache_record_length(record)));
    TY_EACH_ROW (row, b->pixels) {
        const ty_vec8 *own = &b->block->normals[row];
        ty_vec8 offset = ty_nodes_from(&b->block->points[row], record->point);
        ty_float8 along = ty_vec8_dot(offset, view),
                  turn = ty_vec8_dot(normal, ty_vec8_sub(normal, *own));
        ty_vec8 aside = ty_vec8_scale(ty_vec8_step(offset, view, -along), per_radius);
        along *= per_length;
        ty_float8 square = ty_vec8_dot(aside, aside) + along * along +
                           TY_NORMAL_PENALTY * ty_float8_max(turn, ty_float8_all(0));
        if (!ty_mask_bits(square < 1))
            continue;
        ty_float8 distance = ty_float8_sqrt(ty_float8_min(square, ty_float8_all(1))),
                  weight = (1 - distance) * (1 - distance) * (1 + 2 * distance);
        b->weights[row] += weight;
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            b->sums->rows[row].at[c] +=
                weight * (own->at[0] * light->along[0][c] + own->at[1] * light->along[1][c] +
                          own->at[2] * light->along[2][c]);
    }
}

static ty_box bounds_of(const ty_pixel_block *block, ty_block_mask pixels)
{
    ty_box box = ty_box_nothing();
    TY_EACH_PIXEL (row, lane, pixels) {
        ty_vec3 point = ty_nodes_get(&block->points[row], (int)lane);
        box.low = ty_vec(ty_min(box.low.x, point.x), ty_min(box.low.y, point.y),
                         ty_min(box.low.z, point.z));
        box.high = ty_vec(ty_max(box.high.x, point.x), ty_max(box.high.y, point.y),
                          ty_max(box.high.z, point.z));
    }
    return box;
}

static ty_block_mask blend_records(const ty_irradiance_cache *records, const ty_pixel_block *block,
                                   ty_block_mask pixels, ty_block_colors *found)
{
    blend b = {block, pixels, .sums = found};
    *found = (ty_block_colors){0};
    ty_irradiance_cache_visit_box(records, bounds_of(block, pixels), blend_in, &b);
    ty_block_mask missed = 0;
    TY_EACH_ROW (row, pixels) {
        missed |= ty_block_mask_of(ty_mask_bits(b.weights[row] < TY_LEAST_BLEND_WEIGHT), row);
        for (int c = 0; c < 3; c++)
            found->rows[row].at[c] =
                ty_float8_max(found->rows[row].at[c] / b.weights[row], ty_float8_all(0));
    }
    return missed & pixels;
}

const ty_block_skylight_kernels TY_KERNEL(ty_block_skylight_kernels) = {blend_records};
