#include "medium/density_cache.h"

enum {
    APRON = 1, /* Nodes beyond the border, for the second differences at it. */
    SIDE = TY_BRICK_NODES + 2 * APRON,
    PADDED_PLANE = (SIDE * SIDE + TY_BATCH_STEP - 1) / TY_BATCH_STEP * TY_BATCH_STEP,
    ALL_CELLS = (1 << TY_BRICK_CELLS) - 1, /* Of a row. */
    MAX_BRICKS = 40,                       /* Along each axis. */
};

/* A field that takes fewer nanoseconds per point than this is as fast to evaluate as to look up. */
static const double min_cost = 30;

/* A brick is worth baking if it is this many pixels across: even with the screen cache, it is then
 * read thousands of times. */
static const double min_pixels = 70;

static const ty_brick invalid_brick;

/* By z and y; a bit for each x. */
typedef unsigned node_bits[TY_BRICK_NODES][TY_BRICK_NODES];

typedef struct brick_scratch {
    float samples[3][SIDE][PADDED_PLANE];
    node_bits rough, filled;
    int rows, planes; /* Of cells: as many as reach the end of the container's bounds. */
} brick_scratch;

static bool is_worthwhile_at(const ty_media *media, double cell, ty_vec3 point)
{
    return TY_BRICK_CELLS * cell >= min_pixels * ty_pixel_size(&media->sampling, point);
}

bool ty_density_cache_covers(const ty_density_cache *cache, const ty_media *media, ty_vec3 point)
{
    return ty_box_contains(cache->box, point) && is_worthwhile_at(media, cache->cell, point);
}

const ty_density_cache *ty_density_cache_create(ty_arena *arena, const ty_media *media,
                                                const ty_medium *medium)
{
    bool has_wisps = medium->step.high_frequency && !ty_has_soft_edge(&medium->step);
    if (has_wisps || ty_field_analyse(medium->field).cost < min_cost)
        return NULL;
    const ty_box *bounds = &medium->container->bounds;
    double cell = ty_min(medium->step.suggested / (medium->step.high_frequency ? 1 : 2),
                         medium->step.thickness) /
                  TY_LANES,
           width = TY_BRICK_CELLS * cell;
    ty_vec3 nearest;
    for (int i = 0; i < 3; i++)
        nearest.at[i] = ty_clamp(media->sampling.eye.at[i], bounds->low.at[i], bounds->high.at[i]);
    if (!is_worthwhile_at(media, cell, nearest))
        return NULL;

    ty_density_cache *cache = TY_NEW(arena, ty_density_cache);
    cache->cell = cell;
    for (int i = 0; i < 3; i++) {
        cache->size[i] =
            (int)ty_min(ceil((bounds->high.at[i] - bounds->low.at[i]) / width + 0.01), MAX_BRICKS);
        double reach = cache->size[i] * width;

        /* The origin snaps to whole bricks, so that a moving camera does not shift the samples. */
        double start = width * floor((nearest.at[i] - reach / 2) / width);
        cache->box.low.at[i] =
            ty_max(ty_min(start, bounds->high.at[i] - reach), bounds->low.at[i] - 0.005 * width);
        cache->box.high.at[i] = cache->box.low.at[i] + reach;
    }
    cache->bricks = ty_arena_alloc(
        arena, (size_t)cache->size[0] * (size_t)cache->size[1] * (size_t)cache->size[2],
        sizeof *cache->bricks);
    return cache;
}

static void sample(brick_scratch *scratch, const ty_medium *medium, ty_vec3 corner)
{
    double x[PADDED_PLANE], y[PADDED_PLANE], z[PADDED_PLANE], cell = medium->density_cache->cell;
    size_t count =
        ty_parts_for((size_t)(scratch->rows + 1 + 2 * APRON) * SIDE, TY_BATCH_STEP) * TY_BATCH_STEP;
    for (int i = 0; i < (int)count; i++) {
        int column = i % SIDE - APRON, row = i / SIDE - APRON;
        x[i] = corner.x + column * cell, y[i] = corner.y + row * cell;
    }
    for (int plane = 0; plane <= scratch->planes + 2 * APRON; plane++) {
        for (size_t i = 0; i < count; i++)
            z[i] = corner.z + (plane - APRON) * cell;
        float *channels[] = {scratch->samples[0][plane], scratch->samples[1][plane],
                             scratch->samples[2][plane]};
        ty_field_batch(medium->field, &(ty_points){x, y, z, .count = count}, channels);
    }
}

static const float *row_of(const brick_scratch *scratch, int channel, int y, int z)
{
    return &scratch->samples[channel][z + APRON][(y + APRON) * SIDE + APRON];
}

static ty_float8 eight_from(const float *first)
{
    return *(const ty_float8 *)first;
}

static ty_float8 second_differences(const float *own, ptrdiff_t stride)
{
    return ty_float8_abs(eight_from(own - stride) + eight_from(own + stride) - 2 * eight_from(own));
}

/* A bit for each of eight nodes. Midway between nodes, the error of linear interpolation is an
 * eighth of the second difference. */
static unsigned rough_nodes(const float *own, float tolerance)
{
    ty_float8 curvature = second_differences(own, 1) + second_differences(own, SIDE) +
                          second_differences(own, PADDED_PLANE);
    return ty_mask_bits(~(curvature / 8 <= 4 * tolerance * ty_float8_abs(eight_from(own))));
}

static void classify_nodes(brick_scratch *scratch, int channels, float tolerance)
{
    enum { REST = TY_BRICK_NODES - TY_LANES };
    for (int c = 0; c < channels; c++)
        for (int z = 0; z <= scratch->planes; z++)
            for (int y = 0; y <= scratch->rows; y++) {
                const float *row = row_of(scratch, c, y, z);
                scratch->rough[z][y] |=
                    rough_nodes(row, tolerance) | rough_nodes(row + REST, tolerance) << REST;
                scratch->filled[z][y] |= ty_float8_nonzero(eight_from(row)) |
                                         ty_float8_nonzero(eight_from(row + REST)) << REST;
            }
}

/* A bit for each cell of a row that has one of the nodes for a corner. */
static unsigned cells_with(node_bits nodes, int y, int z)
{
    unsigned edges = nodes[z][y] | nodes[z][y + 1] | nodes[z + 1][y] | nodes[z + 1][y + 1];
    return edges | edges >> 1;
}

/* Returns whether any valid cell has a density other than 0. */
static bool mark_cells(brick_scratch *scratch, ty_brick *brick)
{
    unsigned any = 0;
    for (int z = 0; z < scratch->planes; z++)
        for (int y = 0; y < scratch->rows; y++) {
            unsigned valid = ~cells_with(scratch->rough, y, z) & ALL_CELLS;
            unsigned filled = valid & cells_with(scratch->filled, y, z);
            brick->rows[z][y] = (ty_brick_row){(uint16_t)valid, (uint16_t)filled};
            any |= filled;
        }
    return any != 0;
}

static const float *copy_values(ty_arena *arena, const brick_scratch *scratch, int channels)
{
    enum { NODES = TY_BRICK_NODES * TY_BRICK_NODES * TY_BRICK_NODES };
    float *values = TY_NEW_ARRAY(arena, float, (size_t)(NODES * channels + 3)), *next = values;
    for (int z = 0; z < TY_BRICK_NODES; z++)
        for (int y = 0; y < TY_BRICK_NODES; y++)
            for (int x = 0; x < TY_BRICK_NODES; x++)
                for (int c = 0; c < channels; c++)
                    *next++ = row_of(scratch, c, y, z)[x];
    return values;
}

static int cells_to(double end, double start, double cell)
{
    return (int)ty_clamp(ceil((end - start) / cell), 0, TY_BRICK_CELLS);
}

static void fill_brick(ty_media_thread *thread, const ty_medium *medium, ty_vec3 corner,
                       ty_brick *brick)
{
    ty_arena_mark mark = thread->scratch->top;
    ty_vec3 end = medium->container->bounds.high;
    brick_scratch *scratch = TY_NEW(thread->scratch, brick_scratch);
    scratch->rows = cells_to(end.y, corner.y, medium->density_cache->cell);
    scratch->planes = cells_to(end.z, corner.z, medium->density_cache->cell);
    sample(scratch, medium, corner);
    classify_nodes(scratch, medium->channels, (float)thread->media->sampling.tolerance);
    if (mark_cells(scratch, brick))
        brick->values = copy_values(&thread->worker->persistent, scratch, medium->channels);
    ty_arena_rewind(thread->scratch, mark);
    thread->counts.bricks++;
}

static void mark_empty(ty_brick *brick)
{
    for (int z = 0; z < TY_BRICK_CELLS; z++)
        for (int y = 0; y < TY_BRICK_CELLS; y++)
            brick->rows[z][y].valid = ALL_CELLS;
}

/* Two threads may bake the same brick at once; the results are equal, and either will do. */
static const ty_brick *publish(const ty_density_cache *cache, size_t index, const ty_brick *brick)
{
    cache->bricks[index] = brick;
    return brick;
}

const ty_brick *ty_brick_bake(ty_media_thread *thread, const ty_medium *medium, size_t index)
{
    const ty_density_cache *cache = medium->density_cache;
    size_t columns = (size_t)cache->size[0], rows = (size_t)cache->size[1];
    size_t x = index % columns, y = index / columns % rows, z = index / columns / rows;
    double width = TY_BRICK_CELLS * cache->cell;
    ty_vec3 corner = ty_step(cache->box.low, ty_vec((double)x, (double)y, (double)z), width);
    if (!is_worthwhile_at(thread->media, cache->cell, ty_step(corner, ty_vec(1, 1, 1), width / 2)))
        return publish(cache, index, &invalid_brick);

    ty_brick *brick = TY_NEW(&thread->worker->persistent, ty_brick);
    ty_box box = {corner, ty_step(corner, ty_vec(1, 1, 1), width)};
    if (ty_medium_is_empty(medium, ty_medium_bound_box(medium, box)))
        mark_empty(brick);
    else
        fill_brick(thread, medium, corner, brick);
    return publish(cache, index, brick);
}
