#include "render/march/node_buffer.h"

#include "render/march/pixel_error.h"

/* The error, in tolerances, with which a cell's corners may predict its other nodes. Interpolating
 * between all nine has a quarter of that error. High-frequency detail masks a larger one. */
static const double allowed_error = 3, allowed_high_frequency_error = 4;

/* A cell that is not smooth may still have rows or columns that are. This part of the change along
 * one counts as error too, since an edge through its middle node does not bend it. */
static const float change_share = 0.06f;

static float error_limit(const ty_node_buffer *buffer, bool high_frequency)
{
    return (float)((high_frequency ? allowed_high_frequency_error : allowed_error) *
                   buffer->marcher->media->sampling.tolerance);
}

/* Errors in a node's two colours. */
typedef struct node_error {
    ty_rgba radiance, transmittance;
} node_error;

TY_INLINE ty_rgba radiance_of(const ty_screen_node *node)
{
    return ty_node_color(&node->values, TY_RADIANCE_LANE);
}

TY_INLINE ty_rgba transmittance_of(const ty_screen_node *node)
{
    return ty_node_color(&node->values, TY_TRANSMITTANCE_LANE);
}

/* Whether an error in the middle of three nodes would go unnoticed, over black and over white. */
TY_INLINE bool is_unnoticed(const ty_node_buffer *buffer, const ty_screen_node *const line[3],
                            node_error error, float limit)
{
    ty_rgba radiance = radiance_of(line[1]);
    ty_rgba least = ty_quad_min(radiance, ty_quad_min(radiance_of(line[0]), radiance_of(line[2])));
    ty_rgba allowed =
        limit * ty_rgba_clamp(least * buffer->marcher->media->sampling.inverse_knee, 1, INFINITY);
    return ty_color_is_unnoticed(error.radiance, radiance, allowed) &
           ty_color_is_unnoticed(error.radiance + error.transmittance,
                                 radiance + transmittance_of(line[1]), allowed);
}

TY_INLINE bool predicts(const ty_node_buffer *buffer, const ty_screen_node *const line[3],
                        float limit)
{
    node_error error = {(radiance_of(line[0]) + radiance_of(line[2])) / 2 - radiance_of(line[1]),
                        (transmittance_of(line[0]) + transmittance_of(line[2])) / 2 -
                            transmittance_of(line[1])};
    return is_unnoticed(buffer, line, error, limit);
}

TY_INLINE bool changes_little(const ty_node_buffer *buffer, const ty_screen_node *const line[3],
                              float limit)
{
    node_error error = {(radiance_of(line[2]) - radiance_of(line[0])) * change_share,
                        (transmittance_of(line[2]) - transmittance_of(line[0])) * change_share};
    return is_unnoticed(buffer, line, error, limit);
}

static bool are_alike(const ty_screen_node *a, const ty_screen_node *b)
{
    return a->kind != 0 && a->kind == b->kind && a->beam_sides == b->beam_sides;
}

/* Judges the three nodes, `step` apart, of the row (axis 0) or column of a cell that passes a
 * place. A longer line could hide more, and is allowed less error. */
static bool is_line_smooth(ty_node_buffer *buffer, int x, int y, int axis, int step)
{
    const ty_screen_node *line[3];
    for (int i = 0; i < 3; i++)
        line[i] = axis == 0 ? ty_node_buffer_node(buffer, (x & -(2 * step)) + i * step, y)
                            : ty_node_buffer_node(buffer, x, (y & -(2 * step)) + i * step);
    float limit = error_limit(buffer, line[1]->high_frequency) * 2 / (float)step;
    return are_alike(line[0], line[1]) && are_alike(line[1], line[2]) &&
           predicts(buffer, line, limit) && changes_little(buffer, line, limit);
}

/* The axis along which a node may be interpolated from those `gap` to its sides, or else -1.
 * In the middle of four others, the lines on both sides must be smooth as well. */
static int smooth_axis(ty_node_buffer *buffer, int x, int y, int gap)
{
    int step = 2 * gap;
    if (!(x & y & gap))
        return is_line_smooth(buffer, x, y, !(x & gap), step) ? !(x & gap) : -1;
    for (int axis = 0; axis < 2; axis++) {
        int across = axis ? gap : 0, down = axis ? 0 : gap;
        if (ty_node_buffer_node(buffer, x - across, y - down)->is_interpolated &&
            ty_node_buffer_node(buffer, x + across, y + down)->is_interpolated &&
            is_line_smooth(buffer, x, y, axis, step))
            return axis;
    }
    return -1;
}

static void put_halfway(ty_screen_node *own, const ty_screen_node *a, const ty_screen_node *b)
{
    own->values = (a->values + b->values) / 2;
    own->lengths = ty_range_overlap(a->lengths, b->lengths);
    own->length_margin = ty_minf(a->length_margin, b->length_margin);
    own->kind = a->kind;
    own->beam_sides = a->beam_sides;
    own->high_frequency = a->high_frequency | b->high_frequency;
    own->is_interpolated = true;
}

const ty_screen_node *ty_node_buffer_fill(ty_node_buffer *buffer, int x, int y)
{
    size_t slot = ty_node_buffer_slot((unsigned)x, (unsigned)y);
    ty_screen_node *node = &buffer->nodes[slot];
    buffer->tags[slot] = ty_node_buffer_tag((unsigned)x, (unsigned)y);

    int gap = (x | y) & -(x | y); /* To the nodes of the next coarser level. */
    int axis = gap <= buffer->widest_gap ? smooth_axis(buffer, x, y, gap) : -1;
    if (axis < 0) {
        *node = (ty_screen_node){0};
        buffer->fill(buffer, node, x, y);
        return node;
    }
    int across = axis ? 0 : gap, down = axis ? gap : 0;
    put_halfway(node, ty_node_buffer_node(buffer, x - across, y - down),
                ty_node_buffer_node(buffer, x + across, y + down));
    return node;
}

static bool test_smoothness(ty_node_buffer *buffer, int level, int x, int y)
{
    const ty_screen_node *n[9];
    bool high_frequency = false;
    for (int i = 0; i < 9; i++) {
        n[i] = ty_node_buffer_node(buffer, x + (i % 3 << level), y + (i / 3 << level));
        high_frequency |= n[i]->high_frequency;
        if (!are_alike(n[i], n[0]) ||
            (high_frequency && level > buffer->marcher->plan->coarsest_high_frequency))
            return false;
    }
    if (high_frequency && level == 0 && buffer->drops_fine_detail)
        return true;
    float limit = error_limit(buffer, high_frequency);
    for (size_t i = 0; i < 3; i++)
        if (!predicts(buffer, &n[3 * i], limit) ||
            !predicts(buffer, (const ty_screen_node *[]){n[i], n[i + 3], n[i + 6]}, limit))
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
