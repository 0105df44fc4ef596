#include "render/skylight/patch.h"

#include <stdlib.h>

#include "render/trace.h"

/* This part of the glow is left out before the first knot, and after the last. */
static const float tail = 0.02f;

/* What one froxel adds. */
typedef struct ty_glow_step {
    float near, far, grey;
} glow_step;

float ty_patch_share(const ty_patch *patch, float distance)
{
    const float *knots = patch->knots;
    if (distance <= knots[0])
        return 0;
    for (int i = 1; i < TY_PATCH_KNOTS; i++)
        if (distance < knots[i])
            return ((float)i - (knots[i] - distance) / (knots[i] - knots[i - 1])) /
                   (TY_PATCH_KNOTS - 1);
    return 1;
}

static void add_steps(ty_patch_sum *sum, float weight)
{
    float before = 0;
    for (const ty_slab *slab = sum->column->items; slab < TY_END(*sum->column); slab++) {
        float near = (float)slab->along.low;
        for (int cell = 0; cell < TY_OCTET; cell++) {
            float far = near + slab->rule->weights[cell] * (float)ty_range_width(slab->along);
            float grey = ty_rgb_grey(ty_slab_veil(slab, cell).glow);
            if (grey > before)
                TY_PUSH(&sum->cursor->worker->scratch, sum->steps) =
                    (glow_step){near, far, (grey - before) * weight};
            near = far;
            before = grey;
        }
    }
}

void ty_patch_add(ty_patch_sum *sum, const ty_window *window)
{
    ty_segment segment = {.ray = {sum->point, ty_window_direction(window, sum->frame)},
                          .length = INFINITY,
                          .hidden = TY_UNSEEN_BY_SCATTERING,
                          .weight = 1,
                          .sight = TY_SIGHT_SKYLIGHT};
    float weight = (float)(ty_window_solid_angle(window) / TY_PI);
    ty_rgb radiance = ty_column_build(sum->column, sum->cursor, &segment).veil.glow;
    if (!(ty_rgb_grey(radiance) > 0))
        return;
    ty_tone glow = ty_tone_with_grey(radiance) * weight;
    sum->glow += glow;
    for (int i = 0; i < 2; i++) {
        double grey = glow[TY_TONE_CLEAR], centre = window->centre[i], side = window->sides[i];
        sum->moments[0][i] += grey;
        sum->moments[1][i] += grey * centre;
        sum->moments[2][i] += grey * (centre * centre + side * side / 12);
    }
    add_steps(sum, weight);
}

static int compare_steps(const void *a, const void *b)
{
    const glow_step *first = a, *second = b;
    float gap = first->near + first->far - (second->near + second->far);
    return gap != 0 ? (gap > 0) - (gap < 0)
                    : (first->grey > second->grey) - (first->grey < second->grey);
}

static void find_knots(glow_step *steps, size_t count, float knots[TY_PATCH_KNOTS])
{
    qsort(steps, count, sizeof *steps, compare_steps);
    float total = 0, passed = 0;
    for (size_t i = 0; i < count; i++)
        total += steps[i].grey;
    const glow_step *step = steps;
    for (int i = 0; i < TY_PATCH_KNOTS; i++) {
        float mark = total * (float)ty_clamp((double)i / (TY_PATCH_KNOTS - 1), tail, 1 - tail);
        for (; step + 1 < steps + count && passed + step->grey < mark; step++)
            passed += step->grey;
        knots[i] = (float)ty_max(ty_lerp(step->near, step->far, (mark - passed) / step->grey),
                                 i > 0 ? knots[i - 1] : 0);
    }
}

ty_patch ty_patch_finish(ty_patch_sum *sum)
{
    ty_patch patch = {.glow = sum->glow};
    if (sum->steps.count == 0 || !(sum->moments[0][0] > 0))
        return (ty_patch){0};
    ty_window window;
    for (int i = 0; i < 2; i++) {
        double mean = window.centre[i] = sum->moments[1][i] / sum->moments[0][i];
        patch.spread[i] =
            (float)sqrt(12 * ty_max(sum->moments[2][i] / sum->moments[0][i] - mean * mean, 0));
    }
    patch.direction = ty_window_direction(&window, sum->frame);
    find_knots(sum->steps.items, sum->steps.count, patch.knots);
    return patch;
}
