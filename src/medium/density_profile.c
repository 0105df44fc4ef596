#include "medium/density_profile.h"

#include "medium/profile_extent.h"
#include "medium/transmittance_lut.h"

enum { MOST_CELLS = 4096, MOST_HALVINGS = 120 };

/* How much longer than a cell's width a grazing ray's path through it is taken to be. */
static const double grazing = 1000;

/* How far a layer's polynomial may stray from the density, as a part of the layer's peak. */
static const double layer_slack = 0.03;

typedef struct maker {
    ty_arena *arena;
    const ty_medium *medium;
    const ty_sampling_context *sampling;
    ty_density_profile *profile;
    double anchor;  /* The camera's coordinate. */
    double longest; /* The longest path through the container. */
} maker;

/* Whether an error in the density over a range of the coordinate could never be seen. */
static bool negligible(const maker *m, double error, double width)
{
    double path = ty_min(grazing * width, m->longest);
    return error * m->medium->strength * path <= m->sampling->tolerance / 50;
}

static void sample(const maker *m, ty_range span, ty_float8 values[3])
{
    ty_nodes nodes;
    ty_rule_place(m->sampling->rule, &m->profile->line, span, &nodes);
    ty_medium_sample(m->medium, &nodes, values);
}

/* Fits a straight line to each channel, and returns the largest distance of a sample from it. */
static double fit_cell(const maker *m, ty_profile_cell *cell)
{
    const ty_rule *rule = m->sampling->rule;
    ty_float8 values[3];
    sample(m, cell->span, values);
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        float mean = ty_rule_mean(rule, values[c]),
              tilt = ty_float8_sum(values[c] * rule->modes[1]);
        tilt = fabsf(tilt) < 1e-5f * fabsf(mean) ? 0 : tilt; /* Rounding must not tip a plateau. */
        cell->slope[c] = 2 * tilt / ty_range_width(cell->span);
        cell->density[c] = mean + cell->slope[c] * (cell->base - ty_range_middle(cell->span));
        for (int i = 0; i < TY_LANES; i++)
            worst = ty_max(fabsf(values[c][i] - mean - tilt * (2 * rule->places[i] - 1)), worst);
    }
    return worst;
}

/* Over all channels: the largest spread of the density's bounds, and the largest bound. */
typedef struct extremes {
    double spread, peak;
} extremes;

static extremes find_extremes(const maker *m, ty_range span)
{
    ty_range bounds[TY_MOST_CHANNELS];
    extremes found = {0, 0};
    ty_field_bound_ray(m->medium->field, &m->profile->line, span, bounds);
    for (int c = 0; c < m->medium->channels; c++) {
        found.spread = ty_max(found.spread, ty_range_width(bounds[c]));
        found.peak = ty_max(found.peak, ty_range_peak(bounds[c]));
    }
    return found;
}

/* Halves a range until bounds show that nothing hides in it. Returns false at too many cells. */
static bool add_cells(const maker *m, ty_range span, int halvings)
{
    extremes found = find_extremes(m, span);
    double spread = found.spread, peak = found.peak, middle = ty_range_middle(span);
    ty_profile_cell cell = {.span = span,
                            .base = middle > m->anchor ? span.low : span.high,
                            .empty = negligible(m, peak, INFINITY)};
    bool settled = negligible(m, spread, ty_range_width(span)) || halvings == MOST_HALVINGS ||
                   middle <= span.low || middle >= span.high;
    if (settled || spread <= peak / 3) {
        double flaw = fit_cell(m, &cell);
        if (settled || flaw <= 2 * m->sampling->tolerance * peak) {
            TY_PUSH(m->arena, m->profile->cells) = cell;
            return m->profile->cells.count <= MOST_CELLS;
        }
    }
    return add_cells(m, (ty_range){span.low, middle}, halvings + 1) &&
           add_cells(m, (ty_range){middle, span.high}, halvings + 1);
}

static double cell_density(const ty_profile_cell *cell, int channel, double coordinate)
{
    return cell->density[channel] + cell->slope[channel] * (coordinate - cell->base);
}

/* The integral from the camera's coordinate to one in the cell. */
static double cell_column(const ty_profile_cell *cell, int channel, double coordinate)
{
    double mean = cell_density(cell, channel, (cell->base + coordinate) / 2);
    return cell->column[channel] + mean * (coordinate - cell->base);
}

/* Sums outwards from the camera, so that far cells cost near ones no precision. */
static void sum_cells(ty_density_profile *profile)
{
    ty_profile_cell *cells = profile->cells.items;
    for (int c = 0; c < 3; c++) {
        for (size_t i = 1; i < profile->cells.count; i++)
            if (cells[i - 1].base == cells[i - 1].span.low)
                cells[i].column[c] = cell_column(&cells[i - 1], c, cells[i].base);
        for (size_t i = profile->cells.count - 1; i > 0; i--)
            if (cells[i].base == cells[i].span.high)
                cells[i - 1].column[c] = cell_column(&cells[i], c, cells[i - 1].base);
    }
}

static bool is_smooth(const maker *m, const ty_profile_cell *first, const ty_profile_cell *last)
{
    ty_range span = {first->span.low, last->span.high};
    ty_float8 values[3];
    sample(m, span, values);
    for (int c = 0; c < m->medium->channels; c++) {
        double peak = 0;
        for (int i = 0; i < TY_LANES; i++)
            peak = ty_max(fabsf(values[c][i]), peak);
        for (const ty_profile_cell *cell = first; cell <= last; cell++) {
            double middle = ty_range_middle(cell->span),
                   x = (middle - span.low) / ty_range_width(span);
            double flaw = fabs(ty_rule_interpolate(m->sampling->rule, &values[c], x) -
                               cell_density(cell, c, middle));
            if (flaw > layer_slack * peak && !negligible(m, flaw, ty_range_width(cell->span)))
                return false;
        }
    }
    return true;
}

static void add_layers(const maker *m, const ty_profile_cell *first, const ty_profile_cell *last)
{
    if (first == last || first->empty || is_smooth(m, first, last)) {
        TY_PUSH(m->arena, m->profile->layers) = (ty_profile_layer){last->span.high, first->empty};
        return;
    }
    const ty_profile_cell *middle = first + (last - first) / 2;
    add_layers(m, first, middle);
    add_layers(m, middle + 1, last);
}

static void find_layers(const maker *m)
{
    ty_density_profile *profile = m->profile;
    const ty_profile_cell *first = profile->cells.items, *end = first + profile->cells.count;
    for (const ty_profile_cell *cell = first; cell < end; cell++)
        if (cell + 1 == end || cell[1].empty != first->empty) {
            add_layers(m, first, cell);
            first = cell + 1;
        }
    profile->layers.items[profile->layers.count - 1].top = INFINITY;
}

/* A ball that fades out at its rim needs no panel to end there. */
static double soft_width(const ty_density_profile *profile)
{
    const ty_profile_cell *first = profile->cells.items, *last = first + profile->cells.count - 1;
    if (!profile->fills || profile->layers.count > 1 || first->span.low > 0)
        return 0;
    double squeeze = 0;
    for (int c = 0; c < 3; c++) {
        if (fabs(cell_density(last, c, last->span.high)) > 0.01 * fabs(cell_density(first, c, 0)))
            return 0;
        ty_vec3 axis = {0};
        axis.at[c] = 1;
        squeeze = ty_max(squeeze, ty_length(ty_matrix_direction(&profile->frame.inverse, axis)));
    }
    return 2 * last->span.high / squeeze;
}

const ty_density_profile *ty_density_profile_make(ty_worker *worker, const ty_medium *medium,
                                                  const ty_sampling_context *sampling)
{
    ty_analysis analysis = ty_field_analyse(medium->field);
    if (analysis.symmetry != TY_FIELD_PLANAR && analysis.symmetry != TY_FIELD_RADIAL)
        return NULL;
    ty_density_profile profile = {.radial = analysis.symmetry == TY_FIELD_RADIAL,
                                  .line = {.direction = analysis.axis},
                                  .frame = analysis.frame};
    if (profile.radial)
        profile.line =
            ty_matrix_ray(&profile.frame.forward, &(ty_ray){.direction = ty_vec(1, 0, 0)});
    ty_range extent =
        ty_density_profile_extent(&worker->scratch, &profile, medium->container, sampling);
    if (!(extent.low < extent.high))
        return NULL;

    double eye = profile.radial ? 0 : ty_dot(sampling->eye, analysis.axis);
    double size = ty_length(ty_box_size(medium->container->bounds));
    maker m = {&worker->scratch,
               medium,
               sampling,
               &profile,
               ty_clamp(eye, extent.low, extent.high),
               ty_min(size, sampling->horizon)};
    if ((extent.low < m.anchor && !add_cells(&m, (ty_range){extent.low, m.anchor}, 0)) ||
        (m.anchor < extent.high && !add_cells(&m, (ty_range){m.anchor, extent.high}, 0)))
        return NULL;
    sum_cells(&profile);
    find_layers(&m);
    if (profile.radial) {
        profile.soft_width = soft_width(&profile);
        profile.table = ty_transmittance_lut_make(worker, medium, &profile, sampling);
        if (!profile.table)
            return NULL;
        profile.cells.count = 0;
    }
    profile.cells.items = ty_arena_copy(&worker->persistent, profile.cells.items,
                                        profile.cells.count, sizeof(ty_profile_cell));
    profile.layers.items = ty_arena_copy(&worker->persistent, profile.layers.items,
                                         profile.layers.count, sizeof(ty_profile_layer));
    return TY_CLONE(&worker->persistent, &profile);
}

size_t ty_density_profile_layer(const ty_density_profile *profile, double coordinate)
{
    size_t low = 0;
    for (size_t count = profile->layers.count; count > 1; count -= count / 2)
        low += profile->layers.items[low + count / 2 - 1].top <= coordinate ? count / 2 : 0;
    return low;
}

/* Neighbouring rays mostly fall in the same cell, so that of the last is tried first. */
static const ty_profile_cell *find_cell(const ty_density_profile *profile,
                                        const ty_profile_cell *cell, double coordinate)
{
    if (coordinate >= cell->span.low && coordinate < cell->span.high)
        return cell;
    cell = profile->cells.items;
    for (size_t count = profile->cells.count; count > 1; count -= count / 2)
        cell += cell[count / 2].span.low <= coordinate ? count / 2 : 0;
    return cell;
}

void ty_density_profile_add_columns(const ty_density_profile *profile, int channels,
                                    const ty_height_spans *climbs, ty_float8 columns[3], int count)
{
    const ty_profile_cell *first = profile->cells.items, *last = first;
    for (int i = 0; i < count; i++) {
        if (climbs->length[i] <= 0)
            continue;
        first = find_cell(profile, first, climbs->from[i]);
        last = find_cell(profile, last, climbs->to[i]);
        double from = ty_clamp(climbs->from[i], first->span.low, first->span.high);
        double to = ty_clamp(climbs->to[i], last->span.low, last->span.high);
        for (int c = 0; c < channels; c++) {
            double mean = first == last ? cell_density(first, c, (from + to) / 2)
                                        : (cell_column(last, c, to) - cell_column(first, c, from)) /
                                              (climbs->to[i] - climbs->from[i]);
            columns[c][i] += (float)(mean * climbs->length[i]);
        }
    }
}
