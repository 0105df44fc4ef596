#include "render/march/node_buffer.h"

#include "render/march/panel.h"

/* Corners may miss a node by this many tolerances; between all nine the error is a quarter of it.
 * The detail of intricate media hides more. */
static const double allowed_miss = 3, allowed_intricate_miss = 4;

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
                     float limit, float per_knee)
{
    ty_float8 miss = (a->values + b->values) / 2 - middle->values;
    for (int c = 0; c < 3; c++) {
        float radiance = middle->values[c], through = middle->values[3 + c];
        float least = fminf(radiance, fminf(a->values[c], b->values[c])),
              allowed = limit * fmaxf(least * per_knee, 1);
        if (!ty_is_unnoticed(miss[c], radiance, allowed) ||
            !ty_is_unnoticed(miss[c] + miss[3 + c], radiance + through, allowed))
            return false;
    }
    return true;
}

static bool judge(ty_node_buffer *buffer, int level, int x, int y)
{
    const ty_screen_node *n[9];
    bool high_frequency = false;
    for (int i = 0; i < 9; i++) {
        n[i] = ty_node_buffer_node(buffer, x + (i % 3 << level), y + (i / 3 << level));
        high_frequency |= n[i]->high_frequency;
        if (n[i]->kind == 0 || n[i]->kind != n[0]->kind || n[i]->sides != n[0]->sides ||
            (high_frequency && level > buffer->media->plan->coarsest_intricate))
            return false;
    }
    if (high_frequency && level == 0 && buffer->blurs)
        return true;
    const ty_sampling_context *sampling = &buffer->media->sampling;
    float limit =
        (float)((high_frequency ? allowed_intricate_miss : allowed_miss) * sampling->tolerance);
    for (size_t i = 0; i < 3; i++)
        if (!predicts(n[3 * i], n[3 * i + 1], n[3 * i + 2], limit, sampling->per_knee) ||
            !predicts(n[i], n[i + 3], n[i + 6], limit, sampling->per_knee))
            return false;
    return true;
}

static bool is_smooth(ty_node_buffer *buffer, int level, int x, int y)
{
    int column = x >> (level + 1), row = y >> (level + 1),
        last = (TY_NODE_BUFFER_SIZE >> (level + 1)) - 1;
    ty_smoothness *verdict = &buffer->verdicts[level][row & last][column & last];
    x = column << (level + 1);
    y = row << (level + 1);
    if (verdict->x != x || verdict->y != y)
        *verdict = (ty_smoothness){x, y, judge(buffer, level, x, y)};
    return verdict->smooth;
}

void ty_node_buffer_load(ty_node_buffer *buffer, int level, int x, int y)
{
    ty_bilinear_patch *quad = &buffer->last[level];
    quad->level = level;
    quad->x = x;
    quad->y = y;
    quad->smooth = is_smooth(buffer, level, x, y);
    if (!quad->smooth)
        return;
    int step = 1 << level;
    const ty_screen_node *n[4] = {
        ty_node_buffer_node(buffer, x, y), ty_node_buffer_node(buffer, x + step, y),
        ty_node_buffer_node(buffer, x, y + step), ty_node_buffer_node(buffer, x + step, y + step)};
    float scale = 1 / (float)step;
    quad->kind = n[0]->kind;
    quad->first = n[0]->values;
    quad->across = (n[1]->values - n[0]->values) * scale;
    quad->down = (n[2]->values - n[0]->values) * scale;
    quad->twist = ((n[3]->values - n[2]->values) * scale - quad->across) * scale;
    quad->lengths = ty_range_overlap(ty_range_overlap(n[0]->lengths, n[1]->lengths),
                                     ty_range_overlap(n[2]->lengths, n[3]->lengths));
    quad->slack = ty_min(ty_min(n[0]->slack, n[1]->slack), ty_min(n[2]->slack, n[3]->slack));
}
