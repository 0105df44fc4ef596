#include "render/sky/sky_table.h"

#include "base/lanes.h"

ty_sky_axis ty_sky_axis_over(ty_range range, float bend, int count)
{
    double first = range.low / (fabs(range.low) + bend),
           last = range.high / (fabs(range.high) + bend);
    return (ty_sky_axis){count, bend, (float)first, (float)((count - 1) / (last - first))};
}

float ty_sky_axis_value(const ty_sky_axis *axis, float node)
{
    float warped = axis->first + node / axis->per_node;
    return axis->bend * warped / ty_maxf(1 - fabsf(warped), 1e-3f);
}

ty_sky_table ty_sky_table_create(ty_arena *arena, ty_pool *pool, const ty_sky_layout *layout)
{
    size_t sites = ty_sky_sites(layout);
    return (ty_sky_table){*layout,
                          TY_POOL_ARRAY(pool, arena, ty_rgba, sites * ty_sky_directions(layout)),
                          TY_NEW_ARRAY(arena, ty_rgba, sites)};
}

void ty_sky_table_store(const ty_sky_table *table, size_t site, const ty_rgba *values)
{
    const float darkest = 1e-24f; /* Smaller floats are slow to compute with. */
    size_t count = ty_sky_directions(&table->layout);
    ty_rgba mean = {0}, inverse = {0};
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (float)count;
    for (int c = 0; c < 3; c++) {
        table->roots[site][c] = mean[c] > darkest ? sqrtf(sqrtf(mean[c])) : 0;
        inverse[c] = mean[c] > darkest ? 1 / mean[c] : 0;
    }
    for (size_t i = 0; i < count; i++)
        table->values[site * count + i] = values[i] * inverse;
}

/* Fills in between every other one of `count` values, by the four-point scheme of Dubuc (1986). */
static void fill_between(ty_rgba *values, size_t stride, int count, bool is_mirrored)
{
    ty_rgba *last = values + (size_t)(count - 1) * stride;
    for (ty_rgba *low = values; low < last; low += 2 * stride) {
        ty_rgba *high = low + 2 * stride;
        ty_rgba before = low > values  ? *(low - 2 * stride)
                         : is_mirrored ? *high
                                       : 2 * *low - *high;
        ty_rgba after = high < last ? high[2 * stride] : 2 * *high - *low;
        ty_rgba middle = (9 * (*low + *high) - before - after) / 16;
        low[stride] = ty_quad_max(middle, ty_quad_min(*low, *high) / 2);
    }
}

static ty_sky_axis doubled(ty_sky_axis axis)
{
    return (ty_sky_axis){2 * axis.count - 1, axis.bend, axis.first, 2 * axis.per_node};
}

ty_sky_table ty_sky_table_create_finer(ty_arena *arena, ty_pool *pool, const ty_sky_layout *layout)
{
    ty_sky_layout finer = *layout;
    finer.elevations = doubled(layout->elevations);
    finer.azimuths = doubled(layout->azimuths);
    return ty_sky_table_create(arena, pool, &finer);
}

void ty_sky_table_refine(const ty_sky_table *fine, const ty_sky_table *table, size_t site)
{
    const ty_sky_layout *layout = &fine->layout;
    const ty_rgba *next = table->values + site * ty_sky_directions(&table->layout);
    ty_rgba *own = fine->values + site * ty_sky_directions(layout);
    size_t row = (size_t)layout->azimuths.count;
    fine->roots[site] = table->roots[site];
    for (size_t elevation = 0; elevation < (size_t)layout->elevations.count; elevation += 2) {
        for (size_t azimuth = 0; azimuth < row; azimuth += 2)
            own[elevation * row + azimuth] = *next++;
        fill_between(own + elevation * row, 1, layout->azimuths.count, true);
    }
    for (size_t azimuth = 0; azimuth < row; azimuth++)
        fill_between(own + azimuth, row, layout->elevations.count, false);
}
