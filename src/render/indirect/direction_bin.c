#include "render/indirect/direction_bin.h"

#include <stdlib.h>

#include "render/surface/trace.h"

/* This part of the glow is left out before the first knot, and after the last. */
static const float tail = 0.02f;

/* What one froxel adds. */
typedef struct ty_record_irradiance_step {
    float near, far, grey;
} radiance_step;

float ty_direction_bin_share(const ty_direction_bin *patch, float distance)
{
    const float *knots = patch->knots;
    if (distance <= knots[0])
        return 0;
    for (int i = 1; i < TY_DEPTH_QUANTILES; i++)
        if (distance < knots[i])
            return ((float)i - (knots[i] - distance) / (knots[i] - knots[i - 1])) /
                   (TY_DEPTH_QUANTILES - 1);
    return 1;
}

static void add_steps(ty_direction_bin_sum *sum, float weight)
{
    float before = 0;
    for (const ty_froxel_batch *slab = sum->column->items; slab < TY_END(*sum->column); slab++) {
        float near = (float)slab->along.low;
        for (int cell = 0; cell < TY_LANES; cell++) {
            float far = near + slab->rule->weights[cell] * (float)ty_range_width(slab->along);
            float grey = ty_rgb_grey(ty_froxel_batch_integral(slab, cell).radiance);
            if (grey > before)
                TY_PUSH(&sum->cursor->worker->scratch, sum->steps) =
                    (radiance_step){near, far, (grey - before) * weight};
            near = far;
            before = grey;
        }
    }
}

void ty_direction_bin_add(ty_direction_bin_sum *sum, const ty_solid_angle *window)
{
    ty_segment segment = {.ray = {sum->point, ty_solid_angle_direction(window, sum->frame)},
                          .length = INFINITY,
                          .hidden = TY_UNSEEN_BY_SCATTERING,
                          .weight = 1,
                          .sight = TY_RAY_SKY_PROBE};
    float weight = (float)(ty_solid_angle_solid_angle(window) / TY_PI);
    ty_rgb radiance = ty_froxel_column_build(sum->column, sum->cursor, &segment).integral.radiance;
    if (!(ty_rgb_grey(radiance) > 0))
        return;
    ty_rgba share = ty_rgba_with_grey(radiance) * weight;
    sum->radiance += share;
    for (int i = 0; i < 2; i++) {
        double grey = share[TY_TRANSPARENCY], centre = window->centre[i], side = window->sides[i];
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

static void find_knots(radiance_step *steps, size_t count, float knots[TY_DEPTH_QUANTILES])
{
    qsort(steps, count, sizeof *steps, compare_steps);
    float total = 0, passed = 0;
    for (size_t i = 0; i < count; i++)
        total += steps[i].grey;
    const radiance_step *step = steps;
    for (int i = 0; i < TY_DEPTH_QUANTILES; i++) {
        float mark = total * (float)ty_clamp((double)i / (TY_DEPTH_QUANTILES - 1), tail, 1 - tail);
        for (; step + 1 < steps + count && passed + step->grey < mark; step++)
            passed += step->grey;
        knots[i] = (float)ty_max(ty_lerp(step->near, step->far, (mark - passed) / step->grey),
                                 i > 0 ? knots[i - 1] : 0);
    }
}

ty_direction_bin ty_direction_bin_finish(ty_direction_bin_sum *sum)
{
    ty_direction_bin patch = {.radiance = sum->radiance};
    if (sum->steps.count == 0 || !(sum->moments[0][0] > 0))
        return (ty_direction_bin){0};
    ty_solid_angle window;
    for (int i = 0; i < 2; i++) {
        double mean = window.centre[i] = sum->moments[1][i] / sum->moments[0][i];
        patch.spread[i] =
            (float)sqrt(12 * ty_max(sum->moments[2][i] / sum->moments[0][i] - mean * mean, 0));
    }
    patch.direction = ty_solid_angle_direction(&window, sum->frame);
    find_knots(sum->steps.items, sum->steps.count, patch.knots);
    return patch;
}
