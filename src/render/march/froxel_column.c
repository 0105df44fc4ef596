#include "render/march/froxel_column.h"

#include "render/march/pixel_error.h"

static ty_segment_radiance integral_before(const ty_froxel_column *column, size_t batch, int froxel)
{
    if (froxel > 0)
        return ty_froxel_batch_integral(&column->items[batch], froxel - 1);
    return batch > 0 ? ty_froxel_batch_integral(&column->items[batch - 1], TY_LANES - 1)
                     : (ty_segment_radiance){.transmittance = ty_rgb_all(1)};
}

static ty_froxel_reading interpolate(ty_segment_radiance near, ty_segment_radiance far, float part)
{
    ty_rgb added = ty_rgb_sub(far.radiance, near.radiance);
    ty_rgb taken = ty_rgb_sub(far.transmittance, near.transmittance);
    return (ty_froxel_reading){
        {ty_rgb_step(near.radiance, added, part), ty_rgb_step(near.transmittance, taken, part)},
        part * (1 - part) * ty_pixel_change(&near, &far)};
}

ty_froxel_reading ty_froxel_column_read(const ty_froxel_column *column, double distance)
{
    size_t i = 0;
    for (; i < column->count && column->items[i].along.low < distance; i++) {
        const ty_froxel_batch *batch = &column->items[i];
        float left = (float)((distance - batch->along.low) / ty_range_width(batch->along));
        for (int froxel = 0; froxel < TY_LANES && left < 1; froxel++) {
            float width = batch->rule->weights[froxel];
            if (left < width)
                return interpolate(integral_before(column, i, froxel),
                                   ty_froxel_batch_integral(batch, froxel), left / width);
            left -= width;
        }
    }
    return (ty_froxel_reading){integral_before(column, i, 0), 0};
}

double ty_froxel_column_settled(const ty_froxel_column *column, float limit)
{
    ty_segment_radiance last = integral_before(column, column->count, 0);
    float known = 0;
    for (size_t i = column->count; i-- > 0;) {
        const ty_froxel_batch *batch = &column->items[i];
        float place = 1;
        for (int froxel = TY_LANES - 1; froxel >= 0; froxel--) {
            ty_segment_radiance before = integral_before(column, i, froxel);
            float change = ty_pixel_change(&before, &last), width = batch->rule->weights[froxel];
            if (change > limit)
                return ty_lerp(batch->along.low, batch->along.high,
                               place - width * (limit - known) / (change - known));
            place -= width;
            known = change;
        }
    }
    return 0;
}
