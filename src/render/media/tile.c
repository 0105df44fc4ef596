#include "render/media/tile.h"

#include <string.h>

#include "render/media/grain.h"
#include "render/media/wall.h"

enum {
    PADDED_RAYS = (TY_TILE_RAYS + TY_BATCH_STEP - 1) / TY_BATCH_STEP * TY_BATCH_STEP,
    MOST_SUBSTEPS = 8,
    TRIM_HALVINGS = 60
};

/* The optical depth at which a ray is no longer followed. */
static const float opaque_depth = 11;

/* Each time a ray is this much deeper, it reads the density half as often. */
static const float dull_depth = 2.5f;

/* The error in transmittance that a tile may have before it is sharpened, in tolerances. A pixel is
 * the mean of many readings, and shows a change in light at about a third of its size. */
static const double allowed_error = 4, allowed_noisy_error = 10;

/* Planes are this many cells apart: a running sum is smoother along its rays than across them. */
static const double plane_spacing = 1.5;

typedef struct tile_ray {
    ty_ray ray;           /* Its parameter is the depth. */
    double stretch;       /* Length for each unit of depth. */
    ty_range *span, *end; /* The depths inside the vessel that are still to come. */
} tile_ray;

typedef struct builder {
    ty_media_cursor *cursor;
    const ty_volume *volume;
    const ty_bulb *bulb;
    double cell;
    double spacing; /* Of the planes that are nearest to the camera. */
    tile_ray rays[TY_TILE_RAYS];
    float sums[TY_TILE_RAYS * 3];
    size_t plane_size;
    float densities[TY_TILE_RAYS * 3]; /* The last ones read. */
    unsigned steps;                    /* Taken so far. */
    float sigma[3]; /* The least extinction that goes with each channel; INFINITY for none. */
    TY_LIST(float) values;
    TY_LIST(uint32_t) starts;
} builder;

static ty_ray chart_ray(const builder *b, const ty_tile_key *key, double u, double v)
{
    const ty_bulb *bulb = b->bulb;
    if (bulb->lamp->directional) {
        ty_vec3 eye = b->cursor->media->setting.eye;
        return (ty_ray){ty_step(ty_step(eye, bulb->across[0], u), bulb->across[1], v), bulb->axis};
    }
    ty_ray ray = {.origin = bulb->position};
    int axis = key->face / 2;
    ray.direction.at[axis] = key->face % 2 ? -1 : 1;
    ray.direction.at[(axis + 1) % 3] = ldexp(u, -key->octave);
    ray.direction.at[(axis + 2) % 3] = ldexp(v, -key->octave);
    return ray;
}

/* Finds where a ray is dimmed between two depths, the first of which is the bulb's. */
static void find_spans(builder *b, tile_ray *own, ty_range depths)
{
    ty_media_cursor *cursor = b->cursor;
    const ty_vessel *vessel = b->volume->vessel;
    own->stretch = ty_length(own->ray.direction);
    ty_ray unit = {own->ray.origin, ty_scale(own->ray.direction, 1 / own->stretch)};
    ty_range along = {depths.low * own->stretch, depths.high * own->stretch};
    if (!ty_bulb_is_attenuated(b->bulb, vessel) && ty_bulb_is_within(b->bulb, vessel))
        along.low += ty_first_wall(cursor, &(ty_ray){ty_ray_at(&unit, along.low), unit.direction},
                                   ty_range_width(along));
    if (along.low >= along.high)
        return;
    const ty_spans *spans = ty_vessel_spans(vessel, &cursor->probe, &unit, along);
    ty_range *kept = TY_NEW_ARRAY(cursor->scratch, ty_range, spans->count);
    for (size_t i = 0; i < spans->count; i++)
        kept[i] =
            (ty_range){spans->items[i].low / own->stretch, spans->items[i].high / own->stretch};
    own->span = kept;
    own->end = kept + spans->count;
}

/* Returns the depths at which any ray is in the vessel. */
static ty_range aim_rays(builder *b, const ty_tile_key *key)
{
    const ty_setting *setting = &b->cursor->media->setting;
    ty_range depths = {0, ldexp(1, key->octave)}, inside = {INFINITY, -INFINITY};
    if (b->bulb->lamp->directional)
        depths = (ty_range){ty_dot(ty_sub(b->bulb->position, setting->eye), b->bulb->axis),
                            setting->horizon};
    for (int i = 0; i < TY_TILE_RAYS; i++) {
        tile_ray *own = &b->rays[i];
        int64_t u = key->u * TY_TILE_CELLS + i % TY_TILE_NODES,
                v = key->v * TY_TILE_CELLS + i / TY_TILE_NODES;
        own->ray = chart_ray(b, key, (double)u * b->cell, (double)v * b->cell);
        find_spans(b, own, depths);
        if (own->span != own->end)
            inside = ty_range_join(inside, (ty_range){own->span->low, own->end[-1].high});
    }
    return inside;
}

static bool is_empty(const builder *b, ty_range depths)
{
    static const int corners[] = {0, TY_TILE_CELLS, TY_TILE_RAYS - TY_TILE_NODES, TY_TILE_RAYS - 1};
    ty_box box = ty_box_nothing();
    for (size_t i = 0; i < TY_COUNT(corners); i++) {
        const ty_ray *ray = &b->rays[corners[i]].ray;
        box = ty_box_join(box,
                          ty_box_around(ty_ray_at(ray, depths.low), ty_ray_at(ray, depths.high)));
    }
    box = ty_box_overlap(box, b->volume->vessel->bounds);
    if (ty_box_is_empty(box))
        return true;
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound(b->volume->field, box, bounds);
    for (int c = 1; c < b->volume->channels; c++)
        bounds[0] = ty_range_join(bounds[0], bounds[c]);
    return ty_grain_is_empty(b->volume, bounds[0], ty_range_width(depths),
                             b->cursor->media->setting.tolerance);
}

/* Moves from one depth towards another for as long as bounds show nothing there. */
static double trim(const builder *b, double from, double to, int halvings)
{
    if (is_empty(b, (ty_range){ty_min(from, to), ty_max(from, to)}))
        return to;
    if (fabs(to - from) < TY_TILE_CELLS * b->cell || halvings == TRIM_HALVINGS)
        return from;
    double middle = (from + to) / 2, reached = trim(b, from, middle, halvings + 1);
    return reached == middle ? trim(b, middle, to, halvings + 1) : reached;
}

/* The length of a step that is inside the vessel, and the middle of its longest piece. */
static double cover(tile_ray *own, ty_range step, double *middle)
{
    double total = 0, longest = 0;
    for (; own->span != own->end && own->span->low < step.high; own->span++) {
        ty_range piece = ty_range_overlap(*own->span, step);
        total += ty_max(ty_range_width(piece), 0);
        if (ty_range_width(piece) > longest) {
            longest = ty_range_width(piece);
            *middle = ty_range_middle(piece);
        }
        if (own->span->high > step.high)
            break;
    }
    return total * own->stretch;
}

static void read_densities(builder *b, const size_t *rays, size_t count, const double *depths)
{
    double x[PADDED_RAYS], y[PADDED_RAYS], z[PADDED_RAYS];
    float values[3][PADDED_RAYS];
    ty_points points = {x, y, z, (count + TY_BATCH_STEP - 1) / TY_BATCH_STEP * TY_BATCH_STEP};
    for (size_t k = 0; k < points.count; k++) {
        size_t i = rays[k < count ? k : count - 1];
        ty_vec3 point = ty_ray_at(&b->rays[i].ray, depths[i]);
        x[k] = point.x, y[k] = point.y, z[k] = point.z;
    }
    ty_field_batch(b->volume->field, &points, (float *[]){values[0], values[1], values[2]});
    b->cursor->counts.tile_samples += points.count;
    size_t channels = (size_t)b->volume->channels;
    for (size_t c = 0; c < channels; c++)
        for (size_t k = 0; k < count; k++)
            b->densities[rays[k] * channels + c] = values[c][k];
}

/* The optical depth of a ray in the channel that it dims least. */
static float least_depth(const builder *b, size_t ray)
{
    float least = INFINITY;
    for (int c = 0; c < b->volume->channels; c++) {
        float depth = b->sums[ray * (size_t)b->volume->channels + (size_t)c] * b->sigma[c];
        least = depth < least ? depth : least;
    }
    return least;
}

/* Adds one step of the midpoint rule to every ray. Returns whether any sum changed. */
static bool advance(builder *b, ty_range step)
{
    double middles[TY_TILE_RAYS];
    float lengths[TY_TILE_RAYS];
    size_t readers[TY_TILE_RAYS], count = 0, channels = (size_t)b->volume->channels;
    float deepest = dull_depth * (float)(1 + __builtin_ctz(b->steps++ | 1u << 8));
    for (size_t i = 0; i < TY_TILE_RAYS; i++) {
        float depth = least_depth(b, i);
        lengths[i] = depth < opaque_depth ? (float)cover(&b->rays[i], step, &middles[i]) : 0;
        readers[count] = i;
        count += lengths[i] > 0 && (depth < deepest || b->steps % 4 == 1);
    }
    if (count > 0)
        read_densities(b, readers, count, middles);

    bool changed = false;
    for (size_t i = 0; i < TY_TILE_RAYS; i++)
        for (size_t c = i * channels; c < (i + 1) * channels; c++) {
            b->sums[c] += b->densities[c] * lengths[i];
            changed |= b->densities[c] * lengths[i] != 0;
        }
    return changed;
}

static void store_plane(builder *b, bool changed)
{
    ty_arena *scratch = b->cursor->scratch;
    if (changed) {
        while (b->values.count + b->plane_size > b->values.capacity)
            b->values.items =
                ty_arena_grow(scratch, b->values.items, &b->values.capacity, sizeof(float));
        memcpy(b->values.items + b->values.count, b->sums, b->plane_size * sizeof(float));
        b->values.count += b->plane_size;
    }
    TY_PUSH(scratch, b->starts) = (uint32_t)(b->values.count - b->plane_size);
}

static double plane_depth(const ty_tile *tile, int plane)
{
    double squeezed = tile->start + ty_min(plane, tile->last_plane) / tile->per_plane;
    return tile->centre + squeezed / ty_max(1 - fabs(squeezed) * tile->per_reach, 1e-30);
}

/* The largest step between the entries of neighbouring rays, or 0 if they do not lie on one smooth
 * wall. */
static double wall_slant(const builder *b)
{
    double slant = 0, bend = 0;
    for (int i = 0; i < TY_TILE_RAYS; i++)
        if (b->rays[i].span == b->rays[i].end)
            return 0;
    for (int line = 0; line < TY_TILE_NODES; line++)
        for (int k = 1; k < TY_TILE_CELLS; k++)
            for (int stride = 1; stride <= TY_TILE_NODES; stride += TY_TILE_CELLS) {
                const tile_ray *own = &b->rays[k * stride + line * (TY_TILE_NODES / stride)];
                double before = own->span->low - own[-stride].span->low,
                       after = own[stride].span->low - own->span->low;
                slant = ty_max(slant, fabs(before + after) / 2);
                bend = ty_max(bend, fabs(after - before));
            }
    return bend < slant / 4 ? slant : 0;
}

/* How deep under the wall the light is mostly decided: one optical depth, or half way through. */
static double skin_depth(const builder *b)
{
    ty_nodes nodes;
    ty_octet densities[3];
    double chord = INFINITY;
    for (int i = 0; i < TY_OCTET; i++) {
        const tile_ray *own = &b->rays[(i + 1) * (TY_TILE_RAYS - 1) / TY_OCTET * 7 % TY_TILE_RAYS];
        chord = ty_min(chord, ty_range_width(*own->span));
        ty_nodes_set(&nodes, i, ty_ray_at(&own->ray, own->span->low + ty_min(b->cell, chord) / 16));
    }
    ty_volume_sample(b->volume, &nodes, densities);
    float densest = 0;
    for (int i = 0; i < TY_OCTET; i++)
        densest = fmaxf(densest, (densities[0][i] + densities[1][i] + densities[2][i]) / 3);
    return ty_min(chord / 2, 1 / (densest * ty_rgb_peak(b->volume->sigma_t)));
}

/* Makes the planes follow a wall that would otherwise cut through the cells of the skin, and stripe
 * it. Returns the depths that the rays then have inside. */
static ty_range follow_wall(ty_arena *arena, builder *b, ty_tile *tile, ty_range depths)
{
    double slant = wall_slant(b), skin = slant > 0 ? skin_depth(b) : INFINITY;
    if (ty_max(slant, b->cell) < skin / 3)
        return depths;
    float *entries = TY_NEW_ARRAY(arena, float, TY_TILE_RAYS);
    tile->entries = entries;
    tile->base = depths.low;
    b->spacing = ty_clamp(skin / 3, b->cell / 8, b->cell);
    depths = (ty_range){0, 0};
    for (int i = 0; i < TY_TILE_RAYS; i++) {
        tile_ray *own = &b->rays[i];
        double entry = own->span->low;
        entries[i] = (float)(entry - tile->base);
        own->ray.origin = ty_ray_at(&own->ray, entry);
        for (ty_range *span = own->span; span < own->end; span++)
            *span = (ty_range){span->low - entry, span->high - entry};
        depths.high = ty_max(depths.high, own->end[-1].high);
    }
    return depths;
}

static void space_planes(const builder *b, ty_tile *tile, ty_range depths)
{
    tile->centre = tile->entries                ? depths.low
                   : b->bulb->lamp->directional ? ty_clamp(0, depths.low, depths.high)
                                                : depths.high;
    tile->per_reach = 1 / (TY_TILE_REACH * b->spacing);
    tile->start = ty_tile_squeeze(tile, depths.low);
    double width = ty_tile_squeeze(tile, depths.high) - tile->start;
    tile->last_plane = (int)ty_clamp(ceil(width / b->spacing), 2, 2 * TY_TILE_REACH);
    tile->per_plane = tile->last_plane / width;
}

static void sum_planes(builder *b, const ty_tile *tile)
{
    double root = ty_tile_root_cell(b->volume);
    bool skipping = false;
    store_plane(b, true);
    for (int plane = 0; plane < tile->last_plane; plane++) {
        double low = plane_depth(tile, plane), high = plane_depth(tile, plane + 1);
        if (plane % (TY_TILE_CELLS / 2) == 0)
            skipping = b->volume->bounds_pay && !tile->entries &&
                       is_empty(b, (ty_range){low, plane_depth(tile, plane + TY_TILE_CELLS / 2)});
        int steps = skipping ? 0 : (int)ty_clamp(round((high - low) / root), 1, MOST_SUBSTEPS);
        bool changed = false;
        for (int i = 0; i < steps; i++)
            changed |= advance(b, (ty_range){ty_lerp(low, high, (double)i / steps),
                                             ty_lerp(low, high, (i + 1.0) / steps)});
        store_plane(b, changed);
    }
}

/* Raises each entry of `worst` to the error in transmittance half way between three nodes. */
static void judge_nodes(const float *before, const float *nodes, const float *after, size_t count,
                        float sigma, float *restrict worst)
{
    TY_VECTORISE
    for (size_t i = 0; i < count; i++) {
        float least = before[i] < after[i] ? before[i] : after[i];
        float tau = sigma * fabsf(least + nodes[i]) / 2;
        float bend = sigma * fabsf(before[i] - 2 * nodes[i] + after[i]) / 8;
        float error =
            bend / ((1 + bend) * (1 + tau * (1 + tau * (0.5f + tau * (1 / 6.f + tau / 24)))));
        worst[i] = error > worst[i] ? error : worst[i];
    }
}

/* The worst error along each ray from a plane onwards, averaged in fourth powers, so that the edge
 * of a cloud counts even in a tile that is mostly clear. */
static double tile_error(const builder *b, const ty_tile *tile, int first)
{
    size_t across = (size_t)b->volume->channels, down = TY_TILE_NODES * across,
           size = b->plane_size;
    float sigma = ty_rgb_peak(b->volume->sigma_t), worst[TY_TILE_RAYS * 3] = {0},
          in_row[TY_TILE_RAYS * 3] = {0};
    for (int plane = first; plane <= tile->last_plane; plane++) {
        const float *nodes = tile->values + tile->starts[plane],
                    *before = tile->values + tile->starts[plane - 1];
        const float *after =
            plane < tile->last_plane ? tile->values + tile->starts[plane + 1] : NULL;
        if (before == nodes && after == nodes && plane > first)
            continue;
        judge_nodes(nodes, nodes + across, nodes + 2 * across, size - 2 * across, sigma,
                    in_row + across);
        judge_nodes(nodes, nodes + down, nodes + 2 * down, size - 2 * down, sigma, worst + down);
        if (after)
            judge_nodes(before, nodes, after, size, sigma, worst);
    }
    double sum = 0;
    for (size_t i = 0; i < size; i++) {
        bool ends_row = i % down < across || i % down >= down - across;
        double error = ty_max(worst[i], ends_row ? 0 : in_row[i]);
        sum += error * error * error * error;
    }
    return sqrt(sqrt(sum / (double)size));
}

/* A faded lamp's far octaves count for less, and the nearer half of an octave is never read. */
static bool is_coarse(const builder *b, const ty_tile *tile)
{
    const ty_lamp *lamp = b->bulb->lamp;
    double weight = 1, first = 1;
    if (!lamp->directional) {
        double near = ldexp(0.5, tile->key.octave);
        first = ty_clamp((ty_tile_squeeze(tile, near - tile->base) - tile->start) * tile->per_plane,
                         1, tile->last_plane);
        if (lamp->fades)
            weight = 2 / (1 + pow(near / lamp->light.fade_distance, lamp->light.fade_power));
    }
    weight = sqrt(ty_min(weight * ty_rgb_peak(lamp->light.color), 1));
    return weight * tile_error(b, tile, (int)first) >
           (b->volume->noisy ? allowed_noisy_error : allowed_error) *
               b->cursor->media->setting.tolerance;
}

/* Straight lines between the nodes of a curve all miss it on the same side, by a twelfth of the
 * second difference on average. Moving the nodes by that much leaves no bias and half the error. */
static void sharpen(float *plane, size_t channels, size_t along)
{
    size_t step = along * channels, next = TY_TILE_NODES / along * channels;
    for (size_t c = 0; c < channels; c++)
        for (float *line = plane + c; line < plane + c + TY_TILE_NODES * next; line += next) {
            float bends[TY_TILE_NODES];
            for (size_t i = 1; i < TY_TILE_CELLS; i++)
                bends[i] = line[(i - 1) * step] - 2 * line[i * step] + line[(i + 1) * step];
            bends[0] = bends[1];
            bends[TY_TILE_CELLS] = bends[TY_TILE_CELLS - 1];
            for (size_t i = 0; i < TY_TILE_NODES; i++) {
                float limit = fabsf(line[i * step]), shift = bends[i] / 12;
                line[i * step] -= shift > limit ? limit : shift < -limit ? -limit : shift;
            }
        }
}

static void find_sigmas(builder *b)
{
    b->sigma[0] = b->sigma[1] = b->sigma[2] = INFINITY;
    for (int c = 0; c < 3; c++) {
        float sigma = b->volume->sigma_t.at[c],
              *least = &b->sigma[b->volume->channels == 1 ? 0 : c];
        *least = sigma != 0 ? fminf(*least, sigma) : *least;
    }
}

ty_tile *ty_tile_build(ty_arena *arena, ty_media_cursor *cursor, const ty_volume *volume,
                       const ty_bulb *bulb, const ty_tile_key *key)
{
    ty_arena_mark mark = cursor->scratch->top;
    builder b = {.cursor = cursor,
                 .volume = volume,
                 .bulb = bulb,
                 .cell = ldexp(ty_tile_root_cell(volume), -key->level),
                 .plane_size = TY_TILE_RAYS * (size_t)volume->channels};
    ty_tile *tile = TY_NEW(arena, ty_tile);
    tile->key = *key;
    ty_range depths = aim_rays(&b, key);
    b.spacing = plane_spacing * b.cell;
    depths = follow_wall(arena, &b, tile, depths);
    if (depths.low < depths.high && volume->bounds_pay && !tile->entries) {
        depths.low = trim(&b, depths.low, depths.high, 0);
        depths.high = trim(&b, depths.high, depths.low, 0);
    }
    if (depths.low < depths.high) {
        find_sigmas(&b);
        space_planes(&b, tile, depths);
        sum_planes(&b, tile);
    }
    tile->bytes = sizeof *tile;
    if (b.values.count > b.plane_size) {
        float *values = ty_arena_copy(arena, b.values.items, b.values.count, sizeof(float));
        tile->values = values;
        tile->starts = ty_arena_copy(arena, b.starts.items, b.starts.count, sizeof(uint32_t));
        tile->bytes += b.values.count * sizeof(float) + b.starts.count * sizeof(uint32_t);
        tile->coarse = is_coarse(&b, tile);
        for (float *plane = values; plane < values + b.values.count; plane += b.plane_size) {
            sharpen(plane, (size_t)volume->channels, 1);
            sharpen(plane, (size_t)volume->channels, TY_TILE_NODES);
        }
    }
    ty_arena_rewind(cursor->scratch, mark);
    return tile;
}
