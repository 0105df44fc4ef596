#include "render/transmittance/page_error.h"

/* The error in transmittance that a tile may have before it is sharpened, in tolerances. A pixel is
 * the mean of many readings, and shows a change in light at about a third of its size. */
static const double allowed_error = 4, allowed_noisy_error = 10;

/* Raises each entry of `worst` to the error in transmittance half way between three nodes. */
static void judge_nodes(const float *before, const float *nodes, const float *after, size_t count,
                        float sigma, float *restrict worst)
{
    TY_VECTORISE
    for (size_t i = 0; i < count; i++) {
        float least = before[i] < after[i] ? before[i] : after[i];
        float tau = sigma * fabsf(least + nodes[i]) / 2;
        float bend = sigma * fabsf(before[i] - 2 * nodes[i] + after[i]) / 8;
        float error =
            bend / ((1 + bend) * (1 + tau * (1 + tau * (0.5f + tau * (1 / 6.f + tau / 24)))));
        worst[i] = error > worst[i] ? error : worst[i];
    }
}

/* The worst error along each ray from a plane onwards, averaged in fourth powers, so that the edge
 * of a cloud counts even in a tile that is mostly clear. */
static double page_error(const ty_shadow_page *page, const ty_medium *medium, int first)
{
    size_t across = (size_t)medium->channels, down = TY_PAGE_NODES * across,
           size = TY_PAGE_NODES * down;
    float sigma = ty_rgb_peak(medium->sigma_t), worst[TY_PAGE_RAYS * 3] = {0},
          in_row[TY_PAGE_RAYS * 3] = {0};
    for (int plane = first; plane <= page->last_plane; plane++) {
        const float *nodes = page->values + page->starts[plane],
                    *before = page->values + page->starts[plane - 1];
        const float *after =
            plane < page->last_plane ? page->values + page->starts[plane + 1] : NULL;
        if (before == nodes && after == nodes && plane > first)
            continue;
        judge_nodes(nodes, nodes + across, nodes + 2 * across, size - 2 * across, sigma,
                    in_row + across);
        judge_nodes(nodes, nodes + down, nodes + 2 * down, size - 2 * down, sigma, worst + down);
        if (after)
            judge_nodes(before, nodes, after, size, sigma, worst);
    }
    double sum = 0;
    for (size_t i = 0; i < size; i++) {
        bool ends_row = i % down < across || i % down >= down - across;
        double error = ty_max(worst[i], ends_row ? 0 : in_row[i]);
        sum += error * error * error * error;
    }
    return sqrt(sqrt(sum / (double)size));
}

/* A faded light's far octaves count for less, and the nearer half of an octave is never read. */
bool ty_shadow_page_is_coarse(const ty_shadow_page *page, const ty_medium *medium,
                              const ty_light *light, double tolerance)
{
    double weight = 1, first = 1;
    if (!light->directional) {
        double near = ldexp(0.5, page->key.octave);
        first =
            ty_clamp((ty_shadow_page_warp(page, near - page->base) - page->start) * page->per_plane,
                     1, page->last_plane);
        if (light->fades)
            weight = 2 / (1 + pow(near / light->source.fade_distance, light->source.fade_power));
    }
    weight = sqrt(ty_min(weight * ty_rgb_peak(light->source.color), 1));
    return weight * page_error(page, medium, (int)first) >
           (medium->noisy ? allowed_noisy_error : allowed_error) * tolerance;
}

/* Straight lines between the nodes of a curve all miss it on the same side, by a twelfth of the
 * second difference on average. Moving the nodes by that much leaves no bias and half the error. */
static void sharpen(float *plane, size_t channels, size_t along)
{
    size_t step = along * channels, next = TY_PAGE_NODES / along * channels;
    for (size_t c = 0; c < channels; c++)
        for (float *line = plane + c; line < plane + c + TY_PAGE_NODES * next; line += next) {
            float bends[TY_PAGE_NODES];
            for (size_t i = 1; i < TY_PAGE_CELLS; i++)
                bends[i] = line[(i - 1) * step] - 2 * line[i * step] + line[(i + 1) * step];
            bends[0] = bends[1];
            bends[TY_PAGE_CELLS] = bends[TY_PAGE_CELLS - 1];
            for (size_t i = 0; i < TY_PAGE_NODES; i++) {
                float limit = fabsf(line[i * step]), shift = bends[i] / 12;
                line[i * step] -= shift > limit ? limit : shift < -limit ? -limit : shift;
            }
        }
}

void ty_shadow_page_prefilter(float *plane, size_t channels)
{
    sharpen(plane, channels, 1);
    sharpen(plane, channels, TY_PAGE_NODES);
}
