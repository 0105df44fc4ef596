#include "render/diffuse/column.h"

#include "render/diffuse/stuff.h"
#include "render/media/panel.h"
#include "render/media/shine.h"

enum { MOST_SAMPLES = 4 };

/* The mean of an inverse square over a cell about the lamp is its value at this part of a side. */
static const double nearest_lamp = 0.36;

typedef struct column {
    ty_block *block;
    ty_media_cursor *cursor;
    ty_segment segment; /* From its foot to its head. */
    ty_frame frame;
    ptrdiff_t first;
    int count;
    double height;    /* Of a cell. */
    ty_stuff *stuffs; /* For a length of the block's unit, with room for a whole last panel. */
} column;

/* Adds one of `samples` even slices of eight cells. */
static void add_slices(column *c, const ty_passage *passage, int first, int slice, int samples)
{
    ty_nodes nodes;
    ty_octet lengths, values[3];
    for (int i = 0; i < TY_OCTET; i++) {
        double low = (first + i + (double)slice / samples) * c->height;
        ty_range part =
            ty_range_overlap((ty_range){low, low + c->height / samples}, passage->along);
        double t = ty_clamp(ty_range_middle(part), passage->along.low, passage->along.high);
        lengths[i] = (float)(ty_max(ty_range_width(part), 0) / c->height * c->block->unit);
        ty_nodes_set(&nodes, i, ty_ray_at(&c->segment.ray, t));
    }
    ty_volume_sample(passage->volume, &nodes, values);
    ty_stuff stuff = ty_stuff_of(passage->volume);
    for (int i = 0; i < TY_OCTET; i++) {
        ty_rgb density = ty_rgb_of(values[0][i], values[1][i], values[2][i]);
        if (lengths[i] > 0 && ty_rgb_grey(density) > 0 && ty_rgb_peak(density) < 1e20f)
            ty_stuff_add(&c->stuffs[first + i], &stuff, ty_tone_with_grey(density) * lengths[i]);
    }
}

static void add_passage(column *c, const ty_passage *passage)
{
    const ty_volume *volume = passage->volume;
    double wanted =
        volume->profile ? ty_tract_of(volume) ? MOST_SAMPLES : 1 : 4 * c->height / volume->panel;
    int samples = (int)ty_clamp(round(wanted), 1, MOST_SAMPLES);
    int first = (int)(passage->along.low / c->height) / TY_OCTET * TY_OCTET;
    for (; first < c->count && first * c->height < passage->along.high; first += TY_OCTET)
        for (int slice = 0; slice < samples; slice++)
            add_slices(c, passage, first, slice, samples);
}

/* How a lamp's light crosses eight cells. */
typedef struct crossing {
    ty_range along;
    ty_nodes entries; /* Where it enters each. */
    ty_vec3 travel[TY_OCTET];
    ty_octet chords;   /* In the block's units. */
    ty_octet light[3]; /* Were no media in the way. */
} crossing;

static void aim(const column *c, const ty_lamp *lamp, crossing *x)
{
    for (int i = 0; i < TY_OCTET; i++) {
        ty_vec3 point = ty_ray_at(&c->segment.ray, x->along.low + (i + 0.5) * c->height);
        ty_beam beam = ty_lamp_beam(lamp, point);
        double rate = 0;
        for (int axis = 0; axis < 3; axis++)
            rate += fabs(ty_dot(beam.direction, c->frame.axes[axis])) / c->block->cell.at[axis];
        double chord = ty_clamp(beam.distance, 0, 1 / rate);
        ty_nodes_set(&x->entries, i, ty_step(point, beam.direction, chord / 2));
        x->travel[i] = ty_negate(beam.direction);
        x->chords[i] = (float)(chord / c->block->unit);
    }
}

static void shine(const column *c, const ty_lighting *lighting, crossing *x)
{
    const ty_rule *rule = &c->cursor->media->even;
    ty_lighting softened = *lighting;
    softened.miss =
        ty_max(lighting->miss, nearest_lamp * ty_min(c->block->cell.x, c->block->cell.z));
    ty_shine own = ty_shine_along(&softened, &c->segment.ray, x->along, rule->places);
    ty_lighting_weigh(lighting, rule, x->along, x->light);
    for (int k = 0; k < 3; k++)
        x->light[k] *= own.strength * (TY_OCTET * lighting->fixture->lamp->light.color.at[k]);
}

static ty_tone lane_of(const ty_octet channels[3], int lane)
{
    return ty_tone_with_grey(ty_rgb_of(channels[0][lane], channels[1][lane], channels[2][lane]));
}

/* The light is taken where it enters a cell, so that a thick one gets all that it stops. */
static void add_bulb(column *c, const ty_blockers *blockers, const crossing *x, int first,
                     float share)
{
    int count = (int)ty_min(c->count - first, TY_OCTET);
    ty_depths depths = {0};
    c->cursor->media->kernels->depth(c->cursor, blockers, x->along, &x->entries, (1u << count) - 1,
                                     &depths);
    ty_octet beam[3], drifted[3];
    for (int k = 0; k < 3; k++) {
        ty_octet light = ty_octet_pick(depths.dimming[k] < 0.9f * TY_OPAQUE_DEPTH,
                                       x->light[k] * share, ty_octet_all(0));
        beam[k] = light * ty_octet_exp(-depths.dimming[k]);
        drifted[k] = light * ty_octet_exp(depths.drift[k] - depths.dimming[k]);
    }
    for (int i = 0; i < count; i++) {
        const ty_stuff *stuff = &c->stuffs[first + i];
        ty_tone all = lane_of(drifted, i), straight = lane_of(beam, i);
        if (ty_tone_is_black(all))
            continue;
        all *= ty_mean_transmittance(stuff->sigma * x->chords[i]);
        straight *= ty_mean_transmittance((stuff->sigma + stuff->drift) * x->chords[i]);
        c->block->source[c->first + first + i] += stuff->response * all;
        ty_moments *cell = &c->block->grid->cells[c->first + first + i];
        ty_tone mean = (all - straight) * c->block->tract->gain;
        cell->mean += mean;
        for (int axis = 0; axis < 3; axis++)
            cell->flow[axis] += mean * (TY_DRIFT_FLOW * (float)x->travel[i].at[axis]);
    }
}

static void add_lamp(column *c, const ty_lighting *lighting)
{
    size_t bulbs = lighting->fixture->bulb_count;
    for (int first = 0; first < c->count; first += TY_OCTET) {
        crossing x;
        x.along = (ty_range){first * c->height, (first + TY_OCTET) * c->height};
        if (x.along.high <= lighting->lit.low || x.along.low >= lighting->lit.high)
            continue;
        aim(c, lighting->fixture->lamp, &x);
        shine(c, lighting, &x);
        for (size_t i = 0; i < bulbs; i++)
            add_bulb(c, &lighting->blockers[i], &x, first, 1 / (float)bulbs);
    }
}

static void add_all(column *c)
{
    c->cursor->probing = false;
    ty_passages passages = ty_passages_find(c->cursor, &c->segment, c->segment.length);
    c->cursor->probing = true;
    for (size_t i = 0; i < passages.count; i++)
        add_passage(c, passages.items[i]);
    ty_shadow_query query = {c->segment.ray, {0, c->segment.length}, .precision = c->height / 4};
    ty_lightings lightings = ty_lightings_find(c->cursor, &c->segment, query);
    for (size_t i = 0; i < lightings.count; i++)
        add_lamp(c, &lightings.items[i]);
}

void ty_column_sample(ty_block *block, ty_media_cursor *cursor, int x, int z)
{
    const ty_chart *chart = &block->tract->ambience.chart;
    ty_vec3 foot = ty_block_place(block, ty_vec(x + 0.5, 0, z + 0.5));
    ty_arena_mark mark = cursor->scratch->top;
    column c = {.block = block,
                .cursor = cursor,
                .frame = ty_chart_frame(chart, foot),
                .first = ty_block_index(block, (int[]){x, 0, z}),
                .count = block->grid->size[1],
                .height = 1 / block->grid->per_cell.y};
    c.segment = (ty_segment){.ray = {ty_chart_point(chart, foot), c.frame.axes[1]},
                             .length = c.count * c.height};
    c.stuffs = TY_NEW_ARRAY(cursor->scratch, ty_stuff, (size_t)c.count + TY_OCTET);
    add_all(&c);
    for (int i = 0; i < c.count; i++) {
        for (int k = 0; k < 4; k++)
            block->sigma[c.first + i][k] = fmaxf(c.stuffs[i].sigma[k], c.stuffs[i].scatter[k]);
        block->scatter[c.first + i] = c.stuffs[i].scatter;
        block->source[c.first + i] += c.stuffs[i].emission;
    }
    ty_arena_rewind(cursor->scratch, mark);
}
