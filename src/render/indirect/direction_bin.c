#include "render/indirect/direction_bin.h"

#include <stdlib.h>

#include "render/surface/trace.h"

/* This fraction of the radiance lies before the first quantile, and as much after the last. */
static const float tail = 0.02f;

/* What one froxel adds. */
typedef struct ty_radiance_step {
    float near, far, grey;
} radiance_step;

float ty_direction_bin_fraction(const ty_direction_bin *bin, float distance)
{
    const float *depth_quantiles = bin->depth_quantiles;
    if (distance <= depth_quantiles[0])
        return 0;
    for (int i = 1; i < TY_DEPTH_QUANTILES; i++)
        if (distance < depth_quantiles[i])
            return ((float)i - (depth_quantiles[i] - distance) /
                                   (depth_quantiles[i] - depth_quantiles[i - 1])) /
                   (TY_DEPTH_QUANTILES - 1);
    return 1;
}

static void add_steps(ty_direction_bin_sum *sum, float weight)
{
    float before = 0;
    for (const ty_froxel_batch *batch = sum->column->items; batch < TY_END(*sum->column); batch++) {
        float near = (float)batch->along.low;
        for (int cell = 0; cell < TY_LANES; cell++) {
            float far = near + batch->rule->weights[cell] * (float)ty_range_width(batch->along);
            float grey = ty_rgb_grey(ty_froxel_batch_integral(batch, cell).radiance);
            if (grey > before)
                TY_PUSH(&sum->march_thread->worker->scratch, sum->steps) =
                    (radiance_step){near, far, (grey - before) * weight};
            near = far;
            before = grey;
        }
    }
}

void ty_direction_bin_add(ty_direction_bin_sum *sum, const ty_solid_angle *solid_angle)
{
    ty_segment segment = {.ray = {sum->point, ty_solid_angle_direction(solid_angle, sum->frame)},
                          .length = INFINITY,
                          .hidden = TY_HIDDEN_FROM_INDIRECT,
                          .weight = 1};
    ty_march_query query =
        ty_indirect_query(sum->march_thread->marcher, &segment, TY_RAY_SKY_PROBE);
    query.shortest_step = 1;
    query.column = sum->column;
    float weight = (float)(ty_solid_angle_steradians(solid_angle) / TY_PI);
    ty_rgb radiance = ty_march(sum->march_thread, &query).integral.radiance;
    if (!(ty_rgb_grey(radiance) > 0))
        return;
    ty_rgba share = ty_rgba_with_grey(radiance) * weight;
    sum->radiance += share;
    for (int i = 0; i < 2; i++) {
        double grey = share[TY_TRANSPARENCY], centre = solid_angle->centre[i],
               side = solid_angle->sides[i];
        sum->moments[0][i] += grey;
        sum->moments[1][i] += grey * centre;
        sum->moments[2][i] += grey * (centre * centre + side * side / 12);
    }
    add_steps(sum, weight);
}

static int compare_steps(const void *a, const void *b)
{
    const radiance_step *first = a, *second = b;
    float gap = first->near + first->far - (second->near + second->far);
    return gap != 0 ? (gap > 0) - (gap < 0)
                    : (first->grey > second->grey) - (first->grey < second->grey);
}

static void find_quantiles(radiance_step *steps, size_t count,
                           float depth_quantiles[TY_DEPTH_QUANTILES])
{
    qsort(steps, count, sizeof *steps, compare_steps);
    float total = 0, cumulative = 0;
    for (size_t i = 0; i < count; i++)
        total += steps[i].grey;
    const radiance_step *step = steps;
    for (int i = 0; i < TY_DEPTH_QUANTILES; i++) {
        float target =
            total * (float)ty_clamp((double)i / (TY_DEPTH_QUANTILES - 1), tail, 1 - tail);
        for (; step + 1 < steps + count && cumulative + step->grey < target; step++)
            cumulative += step->grey;
        depth_quantiles[i] =
            (float)ty_max(ty_lerp(step->near, step->far, (target - cumulative) / step->grey),
                          i > 0 ? depth_quantiles[i - 1] : 0);
    }
}

ty_direction_bin ty_direction_bin_finish(ty_direction_bin_sum *sum)
{
    ty_direction_bin bin = {.radiance = sum->radiance};
    if (sum->steps.count == 0 || !(sum->moments[0][0] > 0))
        return (ty_direction_bin){0};
    ty_solid_angle solid_angle;
    for (int i = 0; i < 2; i++) {
        double mean = solid_angle.centre[i] = sum->moments[1][i] / sum->moments[0][i];
        bin.spread[i] =
            (float)sqrt(12 * ty_max(sum->moments[2][i] / sum->moments[0][i] - mean * mean, 0));
    }
    bin.direction = ty_solid_angle_direction(&solid_angle, sum->frame);
    find_quantiles(sum->steps.items, sum->steps.count, bin.depth_quantiles);
    return bin;
}
