#include "medium/transmittance_lut.h"

#include "base/random.h"

enum { INITIAL_CELLS = 12, MAX_ENTRIES = 1 << 18, TRIALS = 64, BATCH_PANELS = 8 };

/* The media of one table share a frame. */
typedef struct builder {
    struct member {
        const ty_medium *medium;
        const ty_density_profile *profile;
    } members[TY_LUT_CHANNELS];
    size_t member_count;
    const ty_rule *rule;
    ty_range radii;
    ty_transmittance_lut table;
    float *values[TY_LUT_CHANNELS]; /* The table's, to be filled. */
} builder;

/* A ray in the profile's frame. Its parameter is 0 at the closest approach to the centre, and it
 * begins at `start`. */
typedef struct line {
    double closest_squared, start;
} line;

static line line_at(const builder *b, double row, double column)
{
    const ty_transmittance_lut *table = &b->table;
    double radius = ty_lerp(b->radii.low, b->radii.high, ty_lut_value(table->height, row));
    double cosine = ty_min(ty_lut_value(table->cosine, column), 1);
    return (line){radius * radius * (1 - cosine * cosine), radius * cosine};
}

/* Gauss panels on one ray, whose densities are read in one batch. */
typedef struct panels {
    size_t count;
    float widths[BATCH_PANELS];
    double x[BATCH_PANELS * TY_LANES], y[BATCH_PANELS * TY_LANES], z[BATCH_PANELS * TY_LANES];
} panels;

static void add_panel(panels *all, const ty_rule *rule, const ty_ray *ray, ty_range along)
{
    ty_nodes nodes;
    ty_rule_place(rule, ray, along, &nodes);
    size_t at = all->count * TY_LANES;
    memcpy(all->x + at, nodes.x, sizeof nodes.x);
    memcpy(all->y + at, nodes.y, sizeof nodes.y);
    memcpy(all->z + at, nodes.z, sizeof nodes.z);
    all->widths[all->count++] = (float)ty_range_width(along);
}

/* Adds their column densities to a sum, and leaves none. */
static void sum_panels(panels *all, const ty_rule *rule, const ty_medium *medium, ty_rgb *sum)
{
    ty_float8 values[3][BATCH_PANELS];
    ty_field_batch(medium->field,
                   &(ty_points){all->x, all->y, all->z, .count = all->count * TY_LANES},
                   (float *[]){(float *)values[0], (float *)values[1], (float *)values[2]});
    for (int c = 0; c < medium->channels; c++)
        for (size_t i = 0; i < all->count; i++)
            sum->at[c] += ty_rule_mean(rule, values[c][i]) * all->widths[i];
    all->count = 0;
}

/* The column density, by one Gauss panel for each layer that the ray crosses. */
static ty_rgb integrate(const builder *b, const struct member *own, line path)
{
    ty_ray local = {ty_vec(0, sqrt(path.closest_squared), 0), ty_vec(1, 0, 0)};
    ty_ray ray = ty_matrix_ray(&own->profile->frame.forward, &local);
    ty_rgb sum = ty_rgb_all(0);
    ty_range panel = {path.start, path.start};
    panels waiting;
    waiting.count = 0;
    size_t first = ty_density_profile_layer(own->profile,
                                            sqrt(path.closest_squared + path.start * path.start));
    for (size_t i = first; i < own->profile->layers.count; i++) {
        const ty_profile_layer *layer = &own->profile->layers.items[i];
        double top = ty_min(layer->top, b->radii.high);
        panel = (ty_range){panel.high, ty_max(sqrt(top * top - path.closest_squared), panel.high)};
        if (!layer->empty && panel.high > panel.low)
            add_panel(&waiting, b->rule, &ray, panel);
        if (waiting.count == BATCH_PANELS)
            sum_panels(&waiting, b->rule, own->medium, &sum);
    }
    sum_panels(&waiting, b->rule, own->medium, &sum);
    return sum;
}

/* The difference in transmittance between two column densities, in the worst channel. */
static double transmittance_error(const ty_medium *medium, ty_rgb first, ty_rgb second)
{
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        int channel = medium->channels == 1 ? 0 : c;
        float sigma = fabsf(medium->delta.sigma_t.at[c]);
        worst = ty_max(fabsf(expf(-sigma * fabsf(first.at[channel])) -
                             expf(-sigma * fabsf(second.at[channel]))),
                       worst);
    }
    return worst;
}

/* The error of linear interpolation midway along one axis, at seeded random cells. It is an L4
 * norm, so that a few bad rows are not lost among many good ones. */
static double axis_error(const builder *b, const ty_lut_axis *axis)
{
    const ty_transmittance_lut *table = &b->table;
    double down = axis == &table->height, across = 1 - down, sum = 0;
    ty_rng rng = ty_rng_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        double row = floor((trial + ty_rng_unit(&rng)) / TRIALS * table->height.cells);
        double column = floor(ty_rng_unit(&rng) * table->cosine.cells);
        double error = 0;
        for (const struct member *own = b->members; own < b->members + b->member_count; own++) {
            ty_rgb ends = ty_rgb_add(integrate(b, own, line_at(b, row, column)),
                                     integrate(b, own, line_at(b, row + down, column + across)));
            ty_rgb middle = integrate(b, own, line_at(b, row + down / 2, column + across / 2));
            error =
                ty_max(error, transmittance_error(own->medium, ty_rgb_scale(ends, 0.5f), middle));
        }
        sum += pow(error, 4);
    }
    return sqrt(sqrt(sum / TRIALS));
}

static size_t entry_count(const ty_transmittance_lut *table)
{
    return (size_t)(table->height.cells + 1) * (size_t)(table->cosine.cells + 1);
}

/* Adds cells to an axis until it meets the target, assuming an error of second order. Returns false
 * if the table grows too large. */
static bool refine(builder *b, ty_lut_axis *axis, double target)
{
    for (double error; (error = axis_error(b, axis)) > target;) {
        axis->cells = (int)(axis->cells * ty_clamp(1.1 * sqrt(error / target), 1.25, 4));
        if (entry_count(&b->table) > MAX_ENTRIES)
            return false;
    }
    return true;
}

/* Fits the table to the cells that are not empty, and sets the knees of both axes from the mean
 * height of the density. */
static void choose_parameterisation(builder *b, const ty_density_profile *profile)
{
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
    b->radii = mass > 0 ? radii : profile->cells.items[0].span;
    double centre = mass > 0 ? moment / mass : b->radii.high, mean_height = centre - b->radii.low;
    double height = mean_height / ty_range_width(b->radii), scale = 1 / b->radii.high;
    ty_transform normalise = ty_transform_scale(ty_vec(scale, scale, scale));
    b->table = (ty_transmittance_lut){
        .to_unit_sphere = ty_matrix_then(&profile->frame.inverse, &normalise.forward),
        .inner = b->radii.low * scale,
        .height = {INITIAL_CELLS, (float)(2 * height / ty_max(1 - 3 * height, 0.01))},
        .cosine = {INITIAL_CELLS, (float)(2 * sqrt(mean_height / centre))}};
}

static void fill_row(void *context, size_t row, ty_worker *worker)
{
    (void)worker;
    const builder *b = context;
    size_t columns = (size_t)b->table.cosine.cells + 1;
    float *const *channels = b->values;
    for (const struct member *own = b->members; own < b->members + b->member_count; own++) {
        for (size_t column = 0; column < columns; column++) {
            ty_rgb sum = integrate(b, own, line_at(b, (double)row, (double)column));
            for (int c = 0; c < own->medium->channels; c++)
                channels[c][row * columns + column] = (float)(sum.at[c] / b->radii.high);
        }
        channels += own->medium->channels;
    }
}

/* `pool` is NULL in a task. */
static const ty_transmittance_lut *build(ty_arena *arena, ty_pool *pool, builder *b,
                                         double tolerance)
{
    ty_transmittance_lut *table = &b->table;
    if (!refine(b, &table->cosine, tolerance / 8) || !refine(b, &table->height, tolerance / 8))
        return NULL;
    for (size_t i = 0; i < b->member_count; i++)
        table->channels += b->members[i].medium->channels;
    for (int c = 0; c < table->channels; c++)
        table->values[c] = b->values[c] = TY_NEW_ARRAY(arena, float, entry_count(table));
    ty_pool_run_or_loop(pool, (size_t)table->height.cells + 1, fill_row, b);
    return TY_CLONE(arena, table);
}

const ty_transmittance_lut *ty_transmittance_lut_make(ty_worker *worker, const ty_medium *medium,
                                                      const ty_density_profile *profile,
                                                      const ty_sampling_context *sampling)
{
    builder b = {{{medium, profile}}, 1, .rule = &sampling->gauss};
    choose_parameterisation(&b, profile);
    return build(&worker->persistent, NULL, &b, sampling->tolerance);
}

ty_range ty_transmittance_lut_radii(const ty_transmittance_lut *table)
{
    double outer = 1 / ty_length(table->to_unit_sphere.row[0]);
    return (ty_range){table->inner * outer, outer};
}

/* Its axes are crowded as those of the medium that keeps closest to the ground. */
const ty_transmittance_lut *ty_transmittance_lut_combine(ty_arena *arena, ty_pool *pool,
                                                         const ty_medium *const *media,
                                                         size_t count,
                                                         const ty_sampling_context *sampling)
{
    builder b = {.member_count = count, .rule = &sampling->gauss, .radii = {INFINITY, 0}};
    for (size_t i = 0; i < count; i++) {
        b.members[i] = (struct member){media[i], media[i]->profile};
        b.radii = ty_range_join(b.radii, ty_transmittance_lut_radii(media[i]->profile->table));
    }
    double scale = 1 / b.radii.high;
    ty_transform normalise = ty_transform_scale(ty_vec(scale, scale, scale));
    b.table = (ty_transmittance_lut){
        ty_matrix_then(&media[0]->profile->frame.inverse, &normalise.forward),
        b.radii.low * scale,
        {INITIAL_CELLS, INFINITY},
        .cosine = {INITIAL_CELLS, INFINITY}};
    for (size_t i = 0; i < count; i++) {
        const ty_transmittance_lut *own = media[i]->profile->table;
        double share = ty_range_width(ty_transmittance_lut_radii(own)) / ty_range_width(b.radii);
        b.table.height.knee = fminf(b.table.height.knee, (float)(own->height.knee * share));
        b.table.cosine.knee = fminf(b.table.cosine.knee, own->cosine.knee);
    }
    return build(arena, pool, &b, sampling->tolerance);
}
