#include "medium/transmittance_lut.h"

#include "base/random.h"

enum { FIRST_CELLS = 12, MOST_ENTRIES = 1 << 18, TRIALS = 64 };

typedef struct maker {
    const ty_medium *medium;
    const ty_density_profile *profile;
    const ty_rule *rule;
    ty_range radii;
    ty_transmittance_lut table;
} maker;

/* The inverse of ty_lut_coordinate(). */
static double value_at(ty_lut_axis axis, double step)
{
    double x = step / axis.cells;
    return x * axis.bend / (1 + axis.bend - x);
}

/* A straight line through the profile's frame, whose parameter is 0 where it is closest. */
typedef struct line {
    double miss, past;
} line;

static line line_at(const maker *m, double row, double column)
{
    const ty_transmittance_lut *table = &m->table;
    double radius = ty_lerp(m->radii.low, m->radii.high, value_at(table->height, row));
    double cosine = ty_min(value_at(table->cosine, column), 1);
    return (line){radius * radius * (1 - cosine * cosine), radius * cosine};
}

/* One panel for each layer that the line rises through. */
static ty_rgb integrate(const maker *m, line path)
{
    ty_ray local = {ty_vec(0, sqrt(path.miss), 0), ty_vec(1, 0, 0)};
    ty_ray ray = ty_matrix_ray(&m->profile->frame.forward, &local);
    ty_rgb sum = ty_rgb_all(0);
    ty_range panel = {path.past, path.past};
    size_t first = ty_density_profile_layer(m->profile, sqrt(path.miss + path.past * path.past));
    for (size_t i = first; i < m->profile->layers.count; i++) {
        const ty_profile_layer *layer = &m->profile->layers.items[i];
        double top = ty_min(layer->top, m->radii.high);
        panel = (ty_range){panel.high, ty_max(sqrt(top * top - path.miss), panel.high)};
        if (layer->empty || panel.high <= panel.low)
            continue;
        ty_nodes nodes;
        ty_float8 values[3];
        ty_rule_place(m->rule, &ray, panel, &nodes);
        ty_medium_sample(m->medium, &nodes, values);
        for (int c = 0; c < m->medium->channels; c++)
            sum.at[c] += ty_rule_mean(m->rule, values[c]) * (float)ty_range_width(panel);
    }
    return sum;
}

/* The change in transmittance, in the worst channel, from one column of density to another. */
static double difference(const ty_medium *medium, ty_rgb a, ty_rgb b)
{
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        int channel = medium->channels == 1 ? 0 : c;
        float sigma = fabsf(medium->sigma_t.at[c]);
        worst =
            ty_max(fabsf(expf(-sigma * fabsf(a.at[channel])) - expf(-sigma * fabsf(b.at[channel]))),
                   worst);
    }
    return worst;
}

/* The error of interpolating half way along one axis, at seeded places. Fourth powers are averaged,
 * so that a few bad rows are not lost among many good ones. */
static double axis_error(const maker *m, const ty_lut_axis *axis)
{
    const ty_transmittance_lut *table = &m->table;
    double down = axis == &table->height, across = 1 - down, sum = 0;
    ty_rng rng = ty_rng_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        double row = floor((trial + ty_rng_unit(&rng)) / TRIALS * table->height.cells);
        double column = floor(ty_rng_unit(&rng) * table->cosine.cells);
        ty_rgb ends = ty_rgb_add(integrate(m, line_at(m, row, column)),
                                 integrate(m, line_at(m, row + down, column + across)));
        ty_rgb middle = integrate(m, line_at(m, row + down / 2, column + across / 2));
        sum += pow(difference(m->medium, ty_rgb_scale(ends, 0.5f), middle), 4);
    }
    return sqrt(sqrt(sum / TRIALS));
}

static size_t entry_count(const ty_transmittance_lut *table)
{
    return (size_t)(table->height.cells + 1) * (size_t)(table->cosine.cells + 1);
}

/* The error falls with the square of the step. */
static bool refine(maker *m, ty_lut_axis *axis, double target)
{
    for (double error; (error = axis_error(m, axis)) > target;) {
        axis->cells = (int)(axis->cells * ty_clamp(1.1 * sqrt(error / target), 1.25, 4));
        if (entry_count(&m->table) > MOST_ENTRIES)
            return false;
    }
    return true;
}

/* Spans the cells that hold anything, and crowds both axes to suit the height of their mass. */
static void frame_table(maker *m)
{
    const ty_density_profile *profile = m->profile;
    ty_range radii = {INFINITY, 0};
    double mass = 0, moment = 0;
    for (size_t i = 0; i < profile->cells.count; i++) {
        const ty_profile_cell *cell = &profile->cells.items[i];
        if (cell->empty)
            continue;
        double weight = fabs(cell->density[0] + cell->density[1] + cell->density[2]) *
                        ty_range_width(cell->span);
        radii = ty_range_join(radii, cell->span);
        mass += weight;
        moment += weight * ty_range_middle(cell->span);
    }
    m->radii = mass > 0 ? radii : profile->cells.items[0].span;
    double centre = mass > 0 ? moment / mass : m->radii.high, lift = centre - m->radii.low;
    double height = lift / ty_range_width(m->radii), scale = 1 / m->radii.high;
    ty_transform shrink = ty_transform_scale(ty_vec(scale, scale, scale));
    m->table = (ty_transmittance_lut){
        .to_ball = ty_matrix_then(&profile->frame.inverse, &shrink.forward),
        .inner = m->radii.low * scale,
        .height = {FIRST_CELLS, (float)(2 * height / ty_max(1 - 3 * height, 0.01))},
        .cosine = {FIRST_CELLS, (float)(2 * sqrt(lift / centre))}};
}

static void fill(ty_arena *arena, maker *m)
{
    ty_transmittance_lut *table = &m->table;
    size_t count = entry_count(table), at = 0;
    float *values = TY_NEW_ARRAY(arena, float, count *(size_t)m->medium->channels);
    for (int row = 0; row <= table->height.cells; row++)
        for (int column = 0; column <= table->cosine.cells; column++, at++) {
            ty_rgb sum = integrate(m, line_at(m, row, column));
            for (int c = 0; c < m->medium->channels; c++)
                values[(size_t)c * count + at] = (float)(sum.at[c] / m->radii.high);
        }
    for (int c = 0; c < m->medium->channels; c++)
        table->values[c] = values + (size_t)c * count;
}

const ty_transmittance_lut *ty_transmittance_lut_make(ty_worker *worker, const ty_medium *medium,
                                                      const ty_density_profile *profile,
                                                      const ty_sampling_context *sampling)
{
    maker m = {.medium = medium, .profile = profile, .rule = sampling->rule};
    frame_table(&m);
    double target = sampling->tolerance / 8;
    if (!refine(&m, &m.table.cosine, target) || !refine(&m, &m.table.height, target))
        return NULL;
    fill(&worker->persistent, &m);
    return TY_CLONE(&worker->persistent, &m.table);
}
