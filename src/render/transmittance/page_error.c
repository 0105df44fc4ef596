#include "render/transmittance/page_error.h"

/* The error in transmittance that a page may have before it is prefiltered, in tolerances. A pixel
 * is the mean of many lookups, and shows a change in light at about a third of its size. The errors
 * in the shadow of a high-frequency density also cancel along a ray. */
static const double allowed_error = 4, allowed_high_frequency_error = 10;

/* A shadow's edge is hard where transmittance differs by this much between neighbouring rays. */
static const float hard_edge = 0.5f;

/* Raises each entry of `worst` to the error in transmittance half way between three nodes. */
static void raise_errors(const float *before, const float *nodes, const float *after, size_t count,
                         float sigma, float *restrict worst)
{
    TY_VECTORISE
    for (size_t i = 0; i < count; i++) {
        float least = before[i] < after[i] ? before[i] : after[i];
        float tau = sigma * fabsf(least + nodes[i]) / 2;
        float curvature = sigma * fabsf(before[i] - 2 * nodes[i] + after[i]) / 8;
        float error = curvature / ((1 + curvature) *
                                   (1 + tau * (1 + tau * (0.5f + tau * (1 / 6.f + tau / 24)))));
        worst[i] = error > worst[i] ? error : worst[i];
    }
}

/* The worst error along each ray from a slice onwards, averaged in fourth powers, so that the edge
 * of a cloud counts even in a page that is mostly clear. */
static double page_error(const ty_shadow_page *page, const ty_medium *medium, int first)
{
    size_t across = (size_t)medium->channels, down = TY_PAGE_NODES * across,
           size = TY_PAGE_NODES * down;
    float sigma = ty_rgb_peak(medium->delta.sigma_t), worst[TY_PAGE_RAYS * 3] = {0},
          in_row[TY_PAGE_RAYS * 3] = {0};
    for (int slice = first; slice <= page->last_slice; slice++) {
        const float *nodes = page->values + page->starts[slice],
                    *before = page->values + page->starts[slice - 1];
        const float *after =
            slice < page->last_slice ? page->values + page->starts[slice + 1] : NULL;
        if (before == nodes && after == nodes && slice > first)
            continue;
        raise_errors(nodes, nodes + across, nodes + 2 * across, size - 2 * across, sigma,
                     in_row + across);
        raise_errors(nodes, nodes + down, nodes + 2 * down, size - 2 * down, sigma, worst + down);
        if (after)
            raise_errors(before, nodes, after, size, sigma, worst);
    }
    double sum = 0;
    for (size_t i = 0; i < size; i++) {
        bool ends_row = i % down < across || i % down >= down - across;
        double error = ty_max(worst[i], ends_row ? 0 : in_row[i]);
        sum += error * error * error * error;
    }
    return sqrt(sqrt(sum / (double)size));
}

static bool slice_has_hard_edge(const float *columns, const ty_medium *medium)
{
    float sigma = ty_rgb_peak(medium->delta.sigma_t), transmittance[TY_PAGE_RAYS];
    for (int ray = 0; ray < TY_PAGE_RAYS; ray++) {
        float own = transmittance[ray] = expf(-sigma * columns[ray * medium->channels]);
        if ((ray % TY_PAGE_NODES > 0 && fabsf(own - transmittance[ray - 1]) > hard_edge) ||
            (ray >= TY_PAGE_NODES && fabsf(own - transmittance[ray - TY_PAGE_NODES]) > hard_edge))
            return true;
    }
    return false;
}

/* Whether the shadow has a hard edge where it falls into empty space, or leaves the page. */
static bool has_hard_edge(const ty_shadow_page *page, const ty_medium *medium)
{
    const uint32_t *starts = page->starts;
    for (int slice = 1; slice <= page->last_slice; slice++)
        if (starts[slice] != starts[slice - 1] &&
            (slice == page->last_slice || starts[slice] == starts[slice + 1]) &&
            slice_has_hard_edge(page->values + starts[slice], medium))
            return true;
    return false;
}

/* Noise has detail at every size, and would refine a page without end. So past the level that
 * resolves as much of it as the steps along a ray do, only hard edges count. */
static bool resolves_noise(const ty_shadow_page *page, double tolerance)
{
    return page->key.level >= 2 + (int)ty_max(log2(TY_DEFAULT_TOLERANCE / tolerance), 0);
}

/* A faded light's far octaves count for less, and the nearer half of an octave is never read. */
bool ty_shadow_page_is_coarse(const ty_shadow_page *page, const ty_medium *medium,
                              const ty_light *light, double tolerance)
{
    bool is_noise = medium->step.high_frequency && !has_hard_edge(page, medium);
    if (is_noise && resolves_noise(page, tolerance))
        return false;
    double weight = 1, first = 1;
    if (!light->directional) {
        double near = ldexp(0.5, page->key.octave);
        first = ty_clamp((ty_shadow_page_warp(page, near - page->base) - page->start) *
                             page->slice_rate,
                         1, page->last_slice);
        weight = ty_light_fade(light, near);
    }
    weight = sqrt(ty_min(weight * ty_rgb_peak(light->source.color), 1));
    return weight * page_error(page, medium, (int)first) >
           (is_noise ? allowed_high_frequency_error : allowed_error) * tolerance;
}

/* Straight lines between the nodes of a curve all miss it on the same side, by a twelfth of the
 * second difference on average. Moving the nodes by that much leaves no bias and half the error. */
TY_INLINE void prefilter_lines(float *slice, size_t channels, size_t along)
{
    size_t step = along * channels, size = TY_PAGE_RAYS * channels, line = TY_PAGE_NODES * step;
    float curvatures[TY_PAGE_RAYS * 3];
    TY_VECTORISE
    for (size_t i = step; i < size - step; i++)
        curvatures[i] = slice[i - step] - 2 * slice[i] + slice[i + step];
    for (float *own = curvatures; own < curvatures + size; own += line)
        for (size_t i = 0; i < step; i++) {
            own[i] = own[i + step];
            own[line - step + i] = own[line - 2 * step + i];
        }
    TY_VECTORISE
    for (size_t i = 0; i < size; i++) {
        float limit = fabsf(slice[i]), shift = curvatures[i] * (1.f / 12);
        shift = shift < limit ? shift : limit;
        slice[i] -= shift > -limit ? shift : -limit;
    }
}

void ty_shadow_page_prefilter(float *slice, size_t channels)
{
    prefilter_lines(slice, channels, 1);
    prefilter_lines(slice, channels, TY_PAGE_NODES);
}
