#include "render/multiscatter/grid_column.h"

#include "render/march/light_falloff.h"
#include "render/march/panel.h"
#include "render/multiscatter/reduced_coefficients.h"

enum { MOST_SAMPLES = 4 };

/* The mean of an inverse square over a cell about the light is its value at this part of a side. */
static const double nearest_light = 0.36;

typedef struct column {
    ty_solver_grid *block;
    ty_media_cursor *cursor;
    ty_segment segment; /* From its foot to its head. */
    ty_basis frame;
    ptrdiff_t first;
    int count;
    double height; /* Of a cell. */
    ty_reduced_coefficients
        *stuffs; /* For a length of the block's unit, with room for a whole last panel. */
} column;

/* Adds one of `samples` even slices of eight cells. */
static void add_slices(column *c, const ty_medium_iterator *iterator, int first, int slice,
                       int samples)
{
    ty_nodes nodes;
    ty_float8 lengths, values[3];
    for (int i = 0; i < TY_LANES; i++) {
        double low = (first + i + (double)slice / samples) * c->height;
        ty_range part =
            ty_range_overlap((ty_range){low, low + c->height / samples}, iterator->along);
        double t = ty_clamp(ty_range_middle(part), iterator->along.low, iterator->along.high);
        lengths[i] = (float)(ty_max(ty_range_width(part), 0) / c->height * c->block->unit);
        ty_nodes_set(&nodes, i, ty_ray_at(&c->segment.ray, t));
    }
    ty_medium_sample(iterator->medium, &nodes, values);
    ty_reduced_coefficients stuff = ty_reduced_coefficients_of(iterator->medium);
    for (int i = 0; i < TY_LANES; i++) {
        ty_rgb density = ty_rgb_of(values[0][i], values[1][i], values[2][i]);
        if (lengths[i] > 0 && ty_rgb_grey(density) > 0 && ty_rgb_peak(density) < 1e20f)
            ty_reduced_coefficients_add(&c->stuffs[first + i], &stuff,
                                        ty_rgba_with_grey(density) * lengths[i]);
    }
}

static void add_iterator(column *c, const ty_medium_iterator *iterator)
{
    const ty_medium *medium = iterator->medium;
    double wanted = medium->profile ? ty_ms_domain_of(medium) ? MOST_SAMPLES : 1
                                    : 4 * c->height / medium->panel;
    int samples = (int)ty_clamp(round(wanted), 1, MOST_SAMPLES);
    int first = (int)(iterator->along.low / c->height) / TY_LANES * TY_LANES;
    for (; first < c->count && first * c->height < iterator->along.high; first += TY_LANES)
        for (int slice = 0; slice < samples; slice++)
            add_slices(c, iterator, first, slice, samples);
}

/* How a light's light crosses eight cells. */
typedef struct crossing {
    ty_range along;
    ty_nodes entries; /* Where it enters each. */
    ty_vec3 travel[TY_LANES];
    ty_float8 chords;   /* In the block's units. */
    ty_float8 light[3]; /* Were no media in the way. */
} crossing;

static void aim(const column *c, const ty_light *light, crossing *x)
{
    for (int i = 0; i < TY_LANES; i++) {
        ty_vec3 point = ty_ray_at(&c->segment.ray, x->along.low + (i + 0.5) * c->height);
        ty_light_sample beam = ty_light_sample_at(light, point);
        double rate = 0;
        for (int axis = 0; axis < 3; axis++)
            rate += fabs(ty_dot(beam.direction, c->frame.axes[axis])) / c->block->cell.at[axis];
        double chord = ty_clamp(beam.distance, 0, 1 / rate);
        ty_nodes_set(&x->entries, i, ty_step(point, beam.direction, chord / 2));
        x->travel[i] = ty_negate(beam.direction);
        x->chords[i] = (float)(chord / c->block->unit);
    }
}

static void shine(const column *c, const ty_light_segment *lighting, crossing *x)
{
    const ty_rule *rule = &c->cursor->media->even;
    ty_light_segment softened = *lighting;
    softened.miss =
        ty_max(lighting->miss, nearest_light * ty_min(c->block->cell.x, c->block->cell.z));
    ty_light_falloff own =
        ty_light_falloff_along(&softened, &c->segment.ray, x->along, rule->places);
    ty_light_segment_weigh(lighting, rule, x->along, x->light);
    for (int k = 0; k < 3; k++)
        x->light[k] *= own.strength * (TY_LANES * lighting->media_light->light->source.color.at[k]);
}

static ty_rgba lane_of(const ty_float8 channels[3], int lane)
{
    return ty_rgba_with_grey(ty_rgb_of(channels[0][lane], channels[1][lane], channels[2][lane]));
}

/* The light is taken where it enters a cell, so that a thick one gets all that it stops. */
static void add_light_point(column *c, const ty_occluding_media *occluders, const crossing *x,
                            int first, float share)
{
    int count = (int)ty_min(c->count - first, TY_LANES);
    ty_optical_depths depths = {0};
    c->cursor->media->kernels->depth(c->cursor, occluders, x->along, &x->entries, (1u << count) - 1,
                                     &depths);
    ty_float8 beam[3], drifted[3];
    for (int k = 0; k < 3; k++) {
        ty_float8 light = ty_float8_pick(depths.tau[k] < 0.9f * TY_OPAQUE_DEPTH,
                                         x->light[k] * share, ty_float8_all(0));
        beam[k] = light * ty_float8_exp(-depths.tau[k]);
        drifted[k] = light * ty_float8_exp(depths.drift[k] - depths.tau[k]);
    }
    for (int i = 0; i < count; i++) {
        const ty_reduced_coefficients *stuff = &c->stuffs[first + i];
        ty_rgba all = lane_of(drifted, i), direct = lane_of(beam, i);
        if (ty_rgba_is_black(all))
            continue;
        all *= ty_mean_transmittance(stuff->sigma * x->chords[i]);
        direct *= ty_mean_transmittance((stuff->sigma + stuff->drift) * x->chords[i]);
        c->block->source[c->first + first + i] += stuff->response * all;
        ty_sh1 *cell = &c->block->grid->cells[c->first + first + i];
        ty_rgba mean = (all - direct) * c->block->domain->gain;
        cell->mean += mean;
        for (int axis = 0; axis < 3; axis++)
            cell->flow[axis] += mean * (TY_DRIFT_FLOW * (float)x->travel[i].at[axis]);
    }
}

static void add_light(column *c, const ty_light_segment *lighting)
{
    size_t light_points = lighting->media_light->light_point_count;
    for (int first = 0; first < c->count; first += TY_LANES) {
        crossing x;
        x.along = (ty_range){first * c->height, (first + TY_LANES) * c->height};
        if (x.along.high <= lighting->lit.low || x.along.low >= lighting->lit.high)
            continue;
        aim(c, lighting->media_light->light, &x);
        shine(c, lighting, &x);
        for (size_t i = 0; i < light_points; i++)
            add_light_point(c, &lighting->occluders[i], &x, first, 1 / (float)light_points);
    }
}

static void add_all(column *c)
{
    c->cursor->probing = false;
    ty_medium_iterators iterators =
        ty_medium_iterators_find(c->cursor, &c->segment, c->segment.length);
    c->cursor->probing = true;
    for (size_t i = 0; i < iterators.count; i++)
        add_iterator(c, iterators.items[i]);
    ty_visibility_query query = {
        c->segment.ray, {0, c->segment.length}, .precision = c->height / 4};
    ty_light_segments light_segments = ty_light_segments_find(c->cursor, &c->segment, query);
    for (size_t i = 0; i < light_segments.count; i++)
        add_light(c, &light_segments.items[i]);
}

void ty_solver_grid_sample_column(ty_solver_grid *block, ty_media_cursor *cursor, int x, int z)
{
    const ty_grid_mapping *mapping = &block->domain->radiance_cache.mapping;
    ty_vec3 foot = ty_solver_grid_place(block, ty_vec(x + 0.5, 0, z + 0.5));
    ty_arena_mark mark = cursor->scratch->top;
    column c = {.block = block,
                .cursor = cursor,
                .frame = ty_grid_mapping_frame(mapping, foot),
                .first = ty_solver_grid_index(block, (int[]){x, 0, z}),
                .count = block->grid->size[1],
                .height = 1 / block->grid->per_cell.y};
    c.segment = (ty_segment){.ray = {ty_grid_mapping_point(mapping, foot), c.frame.axes[1]},
                             .length = c.count * c.height};
    c.stuffs = TY_NEW_ARRAY(cursor->scratch, ty_reduced_coefficients, (size_t)c.count + TY_LANES);
    add_all(&c);
    for (int i = 0; i < c.count; i++) {
        for (int k = 0; k < 4; k++)
            block->sigma[c.first + i][k] = fmaxf(c.stuffs[i].sigma[k], c.stuffs[i].scatter[k]);
        block->scatter[c.first + i] = c.stuffs[i].scatter;
        block->source[c.first + i] += c.stuffs[i].emission;
    }
    ty_arena_rewind(cursor->scratch, mark);
}
