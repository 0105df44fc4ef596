#include "render/media/tile_error.h"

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
static double tile_error(const ty_tile *tile, const ty_volume *volume, int first)
{
    size_t across = (size_t)volume->channels, down = TY_TILE_NODES * across,
           size = TY_TILE_NODES * down;
    float sigma = ty_rgb_peak(volume->sigma_t), worst[TY_TILE_RAYS * 3] = {0},
          in_row[TY_TILE_RAYS * 3] = {0};
    for (int plane = first; plane <= tile->last_plane; plane++) {
        const float *nodes = tile->values + tile->starts[plane],
                    *before = tile->values + tile->starts[plane - 1];
        const float *after =
            plane < tile->last_plane ? tile->values + tile->starts[plane + 1] : NULL;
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

/* A faded lamp's far octaves count for less, and the nearer half of an octave is never read. */
bool ty_tile_is_coarse(const ty_tile *tile, const ty_volume *volume, const ty_lamp *lamp,
                       double tolerance)
{
    double weight = 1, first = 1;
    if (!lamp->directional) {
        double near = ldexp(0.5, tile->key.octave);
        first = ty_clamp((ty_tile_squeeze(tile, near - tile->base) - tile->start) * tile->per_plane,
                         1, tile->last_plane);
        if (lamp->fades)
            weight = 2 / (1 + pow(near / lamp->light.fade_distance, lamp->light.fade_power));
    }
    weight = sqrt(ty_min(weight * ty_rgb_peak(lamp->light.color), 1));
    return weight * tile_error(tile, volume, (int)first) >
           (volume->noisy ? allowed_noisy_error : allowed_error) * tolerance;
}

/* Straight lines between the nodes of a curve all miss it on the same side, by a twelfth of the
 * second difference on average. Moving the nodes by that much leaves no bias and half the error. */
static void sharpen(float *plane, size_t channels, size_t along)
{
    size_t step = along * channels, next = TY_TILE_NODES / along * channels;
    for (size_t c = 0; c < channels; c++)
        for (float *line = plane + c; line < plane + c + TY_TILE_NODES * next; line += next) {
            float bends[TY_TILE_NODES];
            for (size_t i = 1; i < TY_TILE_CELLS; i++)
                bends[i] = line[(i - 1) * step] - 2 * line[i * step] + line[(i + 1) * step];
            bends[0] = bends[1];
            bends[TY_TILE_CELLS] = bends[TY_TILE_CELLS - 1];
            for (size_t i = 0; i < TY_TILE_NODES; i++) {
                float limit = fabsf(line[i * step]), shift = bends[i] / 12;
                line[i * step] -= shift > limit ? limit : shift < -limit ? -limit : shift;
            }
        }
}

void ty_tile_sharpen(float *plane, size_t channels)
{
    sharpen(plane, channels, 1);
    sharpen(plane, channels, TY_TILE_NODES);
}
