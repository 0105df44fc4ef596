#include "render/march/node_buffer.h"

#include "render/march/pixel_error.h"

/* The error, in tolerances, with which a cell's corners may predict its other nodes. Interpolating
 * between all nine has a quarter of that error. High-frequency detail masks a larger one. */
static const double allowed_error = 3, allowed_high_frequency_error = 4;

const ty_screen_node *ty_node_buffer_node(ty_node_buffer *buffer, int x, int y)
{
    ty_screen_node *node =
        &buffer->nodes[(unsigned)y % TY_NODE_BUFFER_SIZE][(unsigned)x % TY_NODE_BUFFER_SIZE];
    if (node->x != x || node->y != y) {
        *node = (ty_screen_node){.x = x, .y = y};
        buffer->fill(buffer, node, ty_node_buffer_place(buffer, x),
                     ty_node_buffer_place(buffer, y));
    }
    return node;
}

static bool predicts(const ty_screen_node *a, const ty_screen_node *middle, const ty_screen_node *b,
                     float limit, float inverse_knee)
{
    ty_float8 error = (a->values + b->values) / 2 - middle->values;
    for (int c = 0; c < 3; c++) {
        float radiance = middle->values[c], transmittance = middle->values[3 + c];
        float least = fminf(radiance, fminf(a->values[c], b->values[c])),
              allowed = limit * fmaxf(least * inverse_knee, 1);
        if (!ty_is_unnoticed(error[c], radiance, allowed) ||
            !ty_is_unnoticed(error[c] + error[3 + c], radiance + transmittance, allowed))
            return false;
    }
    return true;
}

static bool test_smoothness(ty_node_buffer *buffer, int level, int x, int y)
{
    const ty_screen_node *n[9];
    bool high_frequency = false;
    for (int i = 0; i < 9; i++) {
        n[i] = ty_node_buffer_node(buffer, x + (i % 3 << level), y + (i / 3 << level));
        high_frequency |= n[i]->high_frequency;
        if (n[i]->kind == 0 || n[i]->kind != n[0]->kind || n[i]->beam_sides != n[0]->beam_sides ||
            (high_frequency && level > buffer->marcher->plan->coarsest_high_frequency))
            return false;
    }
    if (high_frequency && level == 0 && buffer->drops_fine_detail)
        return true;
    const ty_sampling_context *sampling = &buffer->marcher->media->sampling;
    float limit = (float)((high_frequency ? allowed_high_frequency_error : allowed_error) *
                          sampling->tolerance);
    for (size_t i = 0; i < 3; i++)
        if (!predicts(n[3 * i], n[3 * i + 1], n[3 * i + 2], limit, sampling->inverse_knee) ||
            !predicts(n[i], n[i + 3], n[i + 6], limit, sampling->inverse_knee))
            return false;
    return true;
}

static bool is_smooth(ty_node_buffer *buffer, int level, int x, int y)
{
    int column = x >> (level + 1), row = y >> (level + 1),
        last = (TY_NODE_BUFFER_SIZE >> (level + 1)) - 1;
    ty_smoothness *cached = &buffer->smoothness[level][row & last][column & last];
    x = column << (level + 1);
    y = row << (level + 1);
    if (cached->x != x || cached->y != y)
        *cached = (ty_smoothness){x, y, test_smoothness(buffer, level, x, y)};
    return cached->smooth;
}

void ty_node_buffer_load(ty_node_buffer *buffer, int level, int x, int y)
{
    ty_bilinear_patch *patch = &buffer->last[level];
    patch->level = level;
    patch->x = x;
    patch->y = y;
    patch->smooth = is_smooth(buffer, level, x, y);
    if (!patch->smooth)
        return;
    int step = 1 << level;
    const ty_screen_node *n[4] = {
        ty_node_buffer_node(buffer, x, y), ty_node_buffer_node(buffer, x + step, y),
        ty_node_buffer_node(buffer, x, y + step), ty_node_buffer_node(buffer, x + step, y + step)};
    ty_float8 scale = ty_float8_all(1 / (float)step);
    patch->kind = n[0]->kind;
    patch->first = n[0]->values;
    patch->across = (n[1]->values - n[0]->values) * scale;
    patch->down = (n[2]->values - n[0]->values) * scale;
    patch->cross_term = ((n[3]->values - n[2]->values) * scale - patch->across) * scale;
    patch->lengths = ty_range_overlap(ty_range_overlap(n[0]->lengths, n[1]->lengths),
                                      ty_range_overlap(n[2]->lengths, n[3]->lengths));
    patch->length_margin = ty_min(ty_min(n[0]->length_margin, n[1]->length_margin),
                                  ty_min(n[2]->length_margin, n[3]->length_margin));
}
