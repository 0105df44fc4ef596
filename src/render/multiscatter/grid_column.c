#include "render/multiscatter/grid_column.h"

#include "render/march/light_falloff.h"
#include "render/multiscatter/reduced_coefficients.h"
#include "render/scene/media.h"

enum { MOST_SAMPLES = 4 };

/* The mean of 1/r^2 over a cell that holds the light is its value at this fraction of a side. */
static const double nearest_light = 0.36;

typedef struct column {
    ty_solver_grid *grid;
    ty_march_thread *march_thread;
    ty_footprint footprint; /* Of its lookups in shadow maps. */
    ty_segment segment;     /* From bottom to top. */
    ty_basis frame;
    ptrdiff_t first;
    int count;
    double height;                          /* Of a cell. */
    ty_reduced_coefficients *reduced_cells; /* Per grid unit. Padded to whole batches. */
    const ty_reduced_coefficients *lit;     /* Only the media that this light shines on. */
} column;

/* Adds one of `samples` equal slices of each of eight cells. */
static void add_slices(column *c, const ty_medium_interval *interval, int first, int slice,
                       int samples)
{
    ty_nodes nodes;
    ty_float8 lengths, values[3];
    for (int i = 0; i < TY_LANES; i++) {
        double low = (first + i + (double)slice / samples) * c->height;
        ty_range part =
            ty_range_overlap((ty_range){low, low + c->height / samples}, interval->along);
        double t = ty_clamp(ty_range_middle(part), interval->along.low, interval->along.high);
        lengths[i] = (float)(ty_max(ty_range_width(part), 0) / c->height * c->grid->unit);
        ty_nodes_set(&nodes, i, ty_ray_at(&c->segment.ray, t));
    }
    ty_medium_density(interval->medium, &nodes, values);
    ty_reduced_coefficients reduced = ty_reduced_coefficients_of(interval->medium);
    for (int i = 0; i < TY_LANES; i++) {
        ty_rgb density = ty_rgb_of(values[0][i], values[1][i], values[2][i]);
        if (lengths[i] > 0 && ty_rgb_grey(density) > 0 && ty_rgb_peak(density) < 1e20f)
            ty_reduced_coefficients_add(&c->reduced_cells[first + i], &reduced,
                                        ty_rgba_with_grey(density) * lengths[i]);
    }
}

static void add_interval(column *c, const ty_medium_interval *interval)
{
    const ty_medium *medium = interval->medium;
    double wanted = medium->profile
                        ? ty_ms_domain_of(c->march_thread->marcher, medium) ? MOST_SAMPLES : 1
                        : 4 * c->height / medium->step.panel;
    int samples = (int)ty_clamp(round(wanted), 1, MOST_SAMPLES);
    int first = (int)(interval->along.low / c->height) / TY_LANES * TY_LANES;
    for (; first < c->count && first * c->height < interval->along.high; first += TY_LANES)
        for (int slice = 0; slice < samples; slice++)
            add_slices(c, interval, first, slice, samples);
}

/* How the rays from one light cross eight cells. */
typedef struct light_crossing {
    ty_range along;
    ty_nodes entries; /* Where they enter the cells. */
    ty_vec3 directions[TY_LANES];
    ty_float8 chords;   /* In the grid's unit. */
    ty_float8 light[3]; /* Before attenuation by media. */
} light_crossing;

static void find_entries(const column *c, const ty_light *light, light_crossing *x)
{
    for (int i = 0; i < TY_LANES; i++) {
        ty_vec3 point = ty_ray_at(&c->segment.ray, x->along.low + (i + 0.5) * c->height);
        ty_light_sample to_light = ty_light_sample_at(light, point);
        double rate = 0;
        for (int axis = 0; axis < 3; axis++)
            rate += fabs(ty_dot(to_light.direction, c->frame.axes[axis])) / c->grid->cell.at[axis];
        double chord = ty_clamp(to_light.distance, 0, 1 / rate);
        ty_nodes_set(&x->entries, i, ty_step(point, to_light.direction, chord / 2));
        x->directions[i] = ty_negate(to_light.direction);
        x->chords[i] = (float)(chord / c->grid->unit);
    }
}

static void find_unshadowed_light(const column *c, const ty_light_segment *light_segment,
                                  light_crossing *x)
{
    const ty_rule *rule = &c->march_thread->marcher->media->sampling.midpoint;
    ty_light_segment softened = *light_segment;
    softened.miss =
        ty_max(light_segment->miss, nearest_light * ty_min(c->grid->cell.x, c->grid->cell.z));
    ty_light_falloff own =
        ty_light_falloff_along(&softened, &c->segment.ray, x->along, rule->places);
    ty_light_segment_weigh(light_segment, rule, x->along, x->light);
    for (int k = 0; k < 3; k++)
        x->light[k] *=
            own.strength * (TY_LANES * light_segment->media_light->light->source.color.at[k]);
}

static ty_rgba lane_of(const ty_float8 channels[3], int lane)
{
    return ty_rgba_with_grey(ty_rgb_of(channels[0][lane], channels[1][lane], channels[2][lane]));
}

/* Light is sampled where it enters a cell and attenuated across it analytically, so that an
 * optically thick cell receives all that it intercepts. */
static void add_light_point(column *c, const ty_occluding_media *occluders, const light_crossing *x,
                            int first, float share)
{
    int count = (int)ty_min(c->count - first, TY_LANES);
    ty_optical_depths depths = {0};
    ty_shadow_samples samples = {&x->entries, (1u << count) - 1, x->along, &c->footprint};
    c->march_thread->marcher->transmittance->kernels->at_nodes(c->march_thread->transmittance,
                                                               occluders, &samples, &depths);
    ty_float8 unscattered[3], forward[3];
    for (int k = 0; k < 3; k++) {
        ty_float8 light = ty_float8_pick(depths.tau[k] < 0.9f * TY_OPAQUE_DEPTH,
                                         x->light[k] * share, ty_float8_all(0));
        unscattered[k] = light * ty_float8_exp(-depths.tau[k]);
        forward[k] = light * ty_float8_exp(depths.residual_anisotropy[k] - depths.tau[k]);
    }
    for (int i = 0; i < count; i++) {
        const ty_reduced_coefficients *reduced = &c->reduced_cells[first + i];
        ty_rgba all = lane_of(forward, i), direct = lane_of(unscattered, i);
        if (ty_rgba_is_black(all))
            continue;
        all *= ty_mean_transmittance(reduced->sigma_t * x->chords[i]);
        direct *= ty_mean_transmittance((reduced->sigma_t + reduced->sigma_forward) * x->chords[i]);
        c->grid->source[c->first + first + i] += c->lit[first + i].response * all;
        ty_sh1 *cell = &c->grid->cache_grid->cells[c->first + first + i];
        ty_rgba mean = (all - direct) * c->grid->domain->gain;
        cell->mean += mean;
        for (int axis = 0; axis < 3; axis++)
            cell->flow[axis] += mean * (TY_FORWARD_FLOW * (float)x->directions[i].at[axis]);
    }
}

static void add_light(column *c, const ty_light_segment *light_segment)
{
    size_t points = light_segment->media_light->point_count;
    for (int first = 0; first < c->count; first += TY_LANES) {
        light_crossing x;
        x.along = (ty_range){first * c->height, (first + TY_LANES) * c->height};
        if (x.along.high <= light_segment->lit.low || x.along.low >= light_segment->lit.high)
            continue;
        find_entries(c, light_segment->media_light->light, &x);
        find_unshadowed_light(c, light_segment, &x);
        for (size_t i = 0; i < points; i++)
            add_light_point(c, &light_segment->occluders[i], &x, first, 1 / (float)points);
    }
}

/* Sums the media along the column; with a light, only those that it shines on. */
static ty_reduced_coefficients *sum_media(column c, const ty_medium_intervals *intervals,
                                          const ty_light *light)
{
    c.reduced_cells =
        TY_NEW_ARRAY(c.march_thread->scratch, ty_reduced_coefficients, (size_t)c.count + TY_LANES);
    for (const ty_medium_interval *own = intervals->items; own < TY_END(*intervals); own++)
        if (!light || ty_light_shines_on(c.march_thread->marcher->scene, light, own->medium, 0))
            add_interval(&c, own);
    return c.reduced_cells;
}

static void add_all(column *c)
{
    const ty_marcher *marcher = c->march_thread->marcher;
    const ty_medium_intervals *intervals =
        ty_media_along(c->march_thread->media_thread, &c->segment.ray, c->segment.length, 0);
    c->lit = c->reduced_cells = sum_media(*c, intervals, NULL);
    ty_visibility_query query = {
        c->segment.ray, {0, c->segment.length}, .precision = c->height / 4};
    ty_light_segments lights = ty_light_segments_find(
        c->march_thread, ty_lights_on_media(c->march_thread->scratch, marcher->scene, intervals, 0),
        query);
    for (size_t i = 0; i < lights.count; i++) {
        if (marcher->media->has_light_groups)
            c->lit = sum_media(*c, intervals, lights.items[i].media_light->light);
        add_light(c, &lights.items[i]);
    }
}

void ty_solver_grid_sample_column(ty_solver_grid *grid, const ty_solver_thread *thread, int x,
                                  int z)
{
    const ty_grid_mapping *mapping = &grid->domain->radiance_cache.mapping;
    ty_vec3 foot = ty_solver_grid_coords(grid, ty_vec(x + 0.5, 0, z + 0.5));
    ty_march_thread *march_thread = thread->march_thread;
    ty_arena_mark mark = march_thread->scratch->top;
    column c = {.grid = grid,
                .march_thread = march_thread,
                .footprint = {.scale = 1, .least = thread->media->least_shadow_cell},
                .frame = ty_grid_mapping_frame(mapping, foot),
                .first = ty_solver_grid_index(grid, (int[]){x, 0, z}),
                .count = grid->cache_grid->size[1],
                .height = 1 / grid->cache_grid->per_cell.y};
    c.segment = (ty_segment){.ray = {ty_grid_mapping_to_world(mapping, foot), c.frame.axes[1]},
                             .length = c.count * c.height};
    add_all(&c);
    for (int i = 0; i < c.count; i++) {
        for (int k = 0; k < 4; k++)
            grid->sigma_t[c.first + i][k] =
                fmaxf(c.reduced_cells[i].sigma_t[k], c.reduced_cells[i].sigma_s[k]);
        grid->sigma_s[c.first + i] = c.reduced_cells[i].sigma_s;
        grid->source[c.first + i] += c.reduced_cells[i].emission;
    }
    ty_arena_rewind(march_thread->scratch, mark);
}
