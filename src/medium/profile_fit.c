#include "medium/profile_fit.h"

#include "medium/profile_extent.h"
#include "medium/transmittance_lut.h"

enum { MAX_CELLS = 4096, MAX_DEPTH = 120 };

/* The assumed length of a grazing ray's path through a cell, in cell widths. */
static const double grazing_factor = 1000;

/* The largest error of a layer's Gauss polynomial, as a fraction of the layer's peak density. */
static const double layer_tolerance = 0.03;

typedef struct builder {
    ty_arena *arena;
    const ty_medium *medium;
    const ty_sampling_context *sampling;
    ty_density_profile *profile;
    double anchor;       /* The camera's coordinate. */
    double longest_path; /* The longest path through the container. */
} builder;

/* Whether an error in the density, over a range of the coordinate of that width, is too small to
 * see. */
static bool negligible(const builder *b, double error, double width)
{
    double path = ty_min(grazing_factor * width, b->longest_path);
    return error * b->medium->error_scale * path <= b->sampling->tolerance / 50;
}

static void sample(const builder *b, ty_range span, ty_float8 values[3])
{
    ty_nodes nodes;
    ty_rule_place(&b->sampling->gauss, &b->profile->line, span, &nodes);
    ty_medium_density(b->medium, &nodes, values);
}

/* Fits a line to each channel by least squares, and returns the largest residual. */
static double fit_cell(const builder *b, ty_profile_cell *cell)
{
    const ty_rule *rule = &b->sampling->gauss;
    ty_float8 values[3];
    sample(b, cell->span, values);
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        float mean = ty_rule_mean(rule, values[c]),
              half_rise = ty_float8_sum(values[c] * rule->modes[1]);
        half_rise = fabsf(half_rise) < 1e-5f * fabsf(mean)
                        ? 0
                        : half_rise; /* Keep a constant exactly flat. */
        cell->slope[c] = 2 * half_rise / ty_range_width(cell->span);
        cell->density[c] = mean + cell->slope[c] * (cell->base - ty_range_middle(cell->span));
        for (int i = 0; i < TY_LANES; i++)
            worst =
                ty_max(fabsf(values[c][i] - mean - half_rise * (2 * rule->places[i] - 1)), worst);
    }
    return worst;
}

/* Over all channels: the widest interval bound on the density, and the largest magnitude. */
typedef struct extremes {
    double spread, peak;
} extremes;

static extremes find_extremes(const builder *b, ty_range span)
{
    ty_range bounds[TY_MOST_CHANNELS];
    extremes found = {0, 0};
    ty_field_bound_ray(b->medium->field, &b->profile->line, span, bounds);
    for (int c = 0; c < b->medium->channels; c++) {
        found.spread = ty_max(found.spread, ty_range_width(bounds[c]));
        found.peak = ty_max(found.peak, ty_range_peak(bounds[c]));
    }
    return found;
}

/* Bisects a range until interval bounds show that it hides no feature, and a line fits it. Returns
 * false if that takes too many cells. */
static bool add_cells(const builder *b, ty_range span, int depth)
{
    extremes found = find_extremes(b, span);
    double spread = found.spread, peak = found.peak, middle = ty_range_middle(span);
    ty_profile_cell cell = {.span = span,
                            .base = middle > b->anchor ? span.low : span.high,
                            .empty = negligible(b, peak, INFINITY)};
    bool is_final = negligible(b, spread, ty_range_width(span)) || depth == MAX_DEPTH ||
                    middle <= span.low || middle >= span.high;
    if (is_final || spread <= peak / 3) {
        double error = fit_cell(b, &cell);
        if (is_final || error <= 2 * b->sampling->tolerance * peak) {
            TY_PUSH(b->arena, b->profile->cells) = cell;
            return b->profile->cells.count <= MAX_CELLS;
        }
    }
    return add_cells(b, (ty_range){span.low, middle}, depth + 1) &&
           add_cells(b, (ty_range){middle, span.high}, depth + 1);
}

/* Accumulates column densities outwards from the camera, so that distant cells do not reduce the
 * precision of near ones. */
static void sum_cells(ty_density_profile *profile)
{
    ty_profile_cell *cells = profile->cells.items;
    for (int c = 0; c < 3; c++) {
        for (size_t i = 1; i < profile->cells.count; i++)
            if (cells[i - 1].base == cells[i - 1].span.low)
                cells[i].column[c] = ty_profile_cell_column(&cells[i - 1], c, cells[i].base);
        for (size_t i = profile->cells.count - 1; i > 0; i--)
            if (cells[i].base == cells[i].span.high)
                cells[i - 1].column[c] = ty_profile_cell_column(&cells[i], c, cells[i - 1].base);
    }
}

/* Whether one Gauss panel over a span follows those of some cells that lie in it. */
static bool is_smooth(const builder *b, ty_range span, const ty_profile_cell *first,
                      const ty_profile_cell *last)
{
    ty_float8 values[3];
    sample(b, span, values);
    for (int c = 0; c < b->medium->channels; c++) {
        double peak = 0;
        for (int i = 0; i < TY_LANES; i++)
            peak = ty_max(fabsf(values[c][i]), peak);
        for (const ty_profile_cell *cell = first; cell <= last; cell++) {
            double middle = ty_range_middle(cell->span),
                   x = (middle - span.low) / ty_range_width(span);
            if (x < 0 || x > 1)
                continue;
            double error = fabs(ty_rule_interpolate(&b->sampling->gauss, &values[c], x) -
                                ty_profile_cell_density(cell, c, middle));
            if (error > layer_tolerance * peak && !negligible(b, error, ty_range_width(cell->span)))
                return false;
        }
    }
    return true;
}

static void add_layers(const builder *b, const ty_profile_cell *first, const ty_profile_cell *last)
{
    if (first == last || first->empty ||
        is_smooth(b, (ty_range){first->span.low, last->span.high}, first, last)) {
        TY_PUSH(b->arena, b->profile->layers) = (ty_profile_layer){last->span.high, first->empty};
        return;
    }
    const ty_profile_cell *middle = first + (last - first) / 2;
    add_layers(b, first, middle);
    add_layers(b, middle + 1, last);
}

static void find_layers(const builder *b)
{
    ty_density_profile *profile = b->profile;
    const ty_profile_cell *first = profile->cells.items, *end = first + profile->cells.count;
    for (const ty_profile_cell *cell = first; cell < end; cell++)
        if (cell + 1 == end || cell[1].empty != first->empty) {
            add_layers(b, first, cell);
            first = cell + 1;
        }
    profile->layers.items[profile->layers.count - 1].top = INFINITY;
}

/* If a sphere's density fades to 0 at its surface, panels need not end at that surface. */
static double soft_width(const ty_density_profile *profile)
{
    const ty_profile_cell *first = profile->cells.items, *last = first + profile->cells.count - 1;
    size_t layers = profile->layers.count - profile->layers.items[profile->layers.count - 1].empty;
    if (!profile->fills || layers != 1 || first->span.low > 0)
        return 0;
    double largest_scale = 0;
    for (int c = 0; c < 3; c++) {
        if (fabs(ty_profile_cell_density(last, c, last->span.high)) >
            0.01 * fabs(ty_profile_cell_density(first, c, 0)))
            return 0;
        ty_vec3 axis = {0};
        axis.at[c] = 1;
        largest_scale =
            ty_max(largest_scale, ty_length(ty_matrix_direction(&profile->frame.inverse, axis)));
    }
    return 2 * last->span.high / largest_scale;
}

static double longest_path_in(const ty_medium *medium, const ty_sampling_context *sampling)
{
    return ty_min(ty_length(ty_box_size(medium->container->bounds)), sampling->max_distance);
}

ty_density_profile *ty_density_profile_make(ty_worker *worker, const ty_medium *medium,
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

    builder b = {&worker->scratch,
                 medium,
                 sampling,
                 &profile,
                 ty_clamp(eye, extent.low, extent.high),
                 longest_path_in(medium, sampling)};
    if ((extent.low < b.anchor && !add_cells(&b, (ty_range){extent.low, b.anchor}, 0)) ||
        (b.anchor < extent.high && !add_cells(&b, (ty_range){b.anchor, extent.high}, 0)))
        return NULL;
    sum_cells(&profile);
    find_layers(&b);
    if (profile.radial) {
        profile.soft_width = soft_width(&profile);
        profile.table = ty_transmittance_lut_make(worker, medium, &profile, sampling);
        if (!profile.table)
            return NULL;
    }
    profile.cells.items = ty_arena_copy(&worker->persistent, profile.cells.items,
                                        profile.cells.count, sizeof(ty_profile_cell));
    profile.layers.items = ty_arena_copy(&worker->persistent, profile.layers.items,
                                         profile.layers.count, sizeof(ty_profile_layer));
    return TY_CLONE(&worker->persistent, &profile);
}

static bool are_all_smooth(const ty_medium *const *shells, size_t count,
                           const ty_sampling_context *sampling, ty_range span)
{
    for (size_t i = 0; i < count; i++) {
        ty_density_profile *profile = shells[i]->profile;
        builder b = {NULL, shells[i], sampling, profile,
                     .longest_path = longest_path_in(shells[i], sampling)};
        if (!is_smooth(&b, span, profile->cells.items, TY_END(profile->cells) - 1))
            return false;
    }
    return true;
}

/* The lowest top of any of their layers that is above a radius. */
static double next_top(const ty_medium *const *shells, size_t count, double radius)
{
    double top = INFINITY;
    for (size_t i = 0; i < count; i++)
        top = ty_min(
            top, shells[i]
                     ->profile->layers.items[ty_density_profile_layer(shells[i]->profile, radius)]
                     .top);
    return top;
}

static bool is_empty_over(const ty_density_profile *profile, ty_range span)
{
    const ty_profile_layer *layer =
        &profile->layers.items[ty_density_profile_layer(profile, span.low)];
    return layer->empty && layer->top >= span.high;
}

void ty_density_profiles_share_layers(ty_arena *arena, const ty_medium *const *shells, size_t count,
                                      const ty_sampling_context *sampling)
{
    ty_range extent = {INFINITY, 0};
    for (size_t i = 0; i < count; i++)
        extent = ty_range_join(extent, (ty_range){shells[i]->profile->cells.items->span.low,
                                                  TY_END(shells[i]->profile->cells)[-1].span.high});
    TY_LIST(ty_range) spans = {0};
    double low = extent.low;
    while (low < INFINITY) {
        double high = next_top(shells, count, low);
        while (high < INFINITY &&
               are_all_smooth(shells, count, sampling,
                              (ty_range){low, ty_min(next_top(shells, count, high), extent.high)}))
            high = next_top(shells, count, high);
        TY_PUSH(arena, spans) = (ty_range){low, high};
        low = high;
    }
    for (size_t i = 0; i < count; i++) {
        ty_profile_layer *layers = TY_NEW_ARRAY(arena, ty_profile_layer, spans.count);
        for (size_t k = 0; k < spans.count; k++)
            layers[k] = (ty_profile_layer){spans.items[k].high,
                                           is_empty_over(shells[i]->profile, spans.items[k])};
        shells[i]->profile->layers.items = layers;
        shells[i]->profile->layers.count = spans.count;
    }
}
