/* Rivers cut by the stream power law, solved implicitly (Braun and Willett 2013), while uplift
 * keeps the mean height about each point. That is done on ever finer grids, so that large valleys
 * branch into small ones. The coarse grids are the same for any size of land, so a draft has the
 * same large valleys. */
#include "geometry/erosion.h"

#include <string.h>

#include "base/float8.h"
#include "base/random.h"
#include "geometry/drainage.h"
#include "geometry/pits.h"

enum { COARSEST_CELLS = 40, STEPS = 6, UPLIFT_RADIUS = 5, SLIDES = 2 };

/* In a step, a stream that drains one cell cuts this part of the way down to its receiver. */
static const float incision = 0.18f;

/* Finer grids start from slopes that coarser ones have steepened. So their streams are weaker, by
 * this power of the cells' size. */
static const double fading = 0.42;

/* Rivers that drain more cells than this were cut on a coarser grid. */
static const float largest_area = 150;

/* In a step, soil creeps this part of the way to the mean of a point's neighbours. */
static const float creep = 0.12f;

/* A basin is filled by this part of its depth, and its outlet is cut for the rest. */
static const float basin_fill = 0.08f;

/* Where the work is done. */
typedef struct eroder {
    ty_arena *arena;
    ty_pool *pool;
} eroder;

static ty_elevations blank(const eroder *e, size_t columns, size_t rows)
{
    return ty_elevations_create(e->arena, e->pool, columns, rows);
}

static ty_elevations resampled(const eroder *e, const ty_elevations *land, size_t columns,
                               size_t rows)
{
    return ty_elevations_resample(e->arena, e->pool, land, columns, rows);
}

static ty_elevations difference(const eroder *e, const ty_elevations *a, const ty_elevations *b)
{
    ty_elevations result = blank(e, a->columns, a->rows);
    ty_elevations_add(e->pool, &result, a, 1);
    ty_elevations_add(e->pool, &result, b, -1);
    return result;
}

typedef struct cutting {
    ty_elevations land;
    ty_drainage drainage;
    float amount;
} cutting;

/* Each point is cut towards its receiver's new height. */
static void cut_upstream(const cutting *job, ty_flow_order order)
{
    const cutting own = *job;
    float *heights = own.land.heights;
    for (size_t i = order.count; i-- > 0;) {
        uint32_t at = order.points[i];
        int way = own.drainage.ways[at];
        float area = ty_minf(own.drainage.areas[at], largest_area);
        float power = own.amount * incision * (sqrtf(area) - 1) / ty_way_length(way);
        heights[at] +=
            (heights[ty_neighbour(&own.land, at, way)] - heights[at]) * power / (1 + power);
    }
}

static void cut_strip(const void *context, ty_strip strip)
{
    const cutting *job = context;
    cut_upstream(job, job->drainage.strips[strip.number]);
}

static void incise(const eroder *e, const cutting *job)
{
    cut_upstream(job, job->drainage.rivers);
    ty_strips_run(e->pool, &job->land, cut_strip, job);
}

typedef struct sliding {
    ty_elevations land, change;
    float limits[2];
} sliding;

static inline float excess(float drop, float limit)
{
    return drop - ty_minf(ty_maxf(drop, -limit), limit);
}

static void find_slides(const void *context, ty_strip strip)
{
    const sliding own = *(const sliding *)context;
    ty_strip inner = ty_strip_interior(&own.land, strip);
    for (size_t z = inner.top; z < inner.bottom; z++) {
        const float *row = ty_elevations_row(&own.land, z), *before = row - own.land.columns,
                    *after = row + own.land.columns;
        float *change = ty_elevations_row(&own.change, z);
        TY_VECTORISE
        for (size_t x = 1; x < own.land.columns - 1; x++)
            change[x] = excess(row[x + 1] - row[x], own.limits[0]) -
                        excess(row[x] - row[x - 1], own.limits[0]) -
                        excess(row[x] - before[x], own.limits[1]) +
                        excess(after[x] - row[x], own.limits[1]);
    }
}

/* Moves the part `rate` of whatever stands above a slope to the neighbours below. The slope is in
 * heights across the whole square. */
static void slide(const eroder *e, const ty_elevations *land, double slope, float rate)
{
    ty_arena_mark mark = e->arena->top;
    sliding job = {
        *land,
        blank(e, land->columns, land->rows),
        {(float)(slope / (double)(land->columns - 1)), (float)(slope / (double)(land->rows - 1))}};
    ty_strips_run(e->pool, land, find_slides, &job);
    ty_elevations_add(e->pool, land, &job.change, rate / 4);
    ty_arena_rewind(e->arena, mark);
}

static void uplift(const eroder *e, const ty_elevations *land, const ty_elevations *target)
{
    ty_arena_mark mark = e->arena->top;
    ty_elevations lost = difference(e, target, land);
    lost = resampled(e, &lost, land->columns / UPLIFT_RADIUS + 2, land->rows / UPLIFT_RADIUS + 2);
    lost = resampled(e, &lost, land->columns, land->rows);
    ty_elevations_add(e->pool, land, &lost, 1);
    ty_arena_rewind(e->arena, mark);
}

static void erode_grid(const eroder *e, const ty_elevations *land, double amount)
{
    ty_arena_mark mark = e->arena->top;
    ty_pits_open(e->arena, e->pool, land, basin_fill);
    ty_elevations target = blank(e, land->columns, land->rows);
    ty_elevations_add(e->pool, &target, land, 1);
    double coarseness = ty_min(COARSEST_CELLS / sqrt((double)ty_elevations_size(land)), 1);
    cutting job = {*land, ty_drainage_create(e->arena, e->pool, land),
                   (float)(amount * pow(coarseness, fading))};
    for (int step = 0; step < STEPS; step++) {
        ty_drainage_route(&job.drainage, e->pool, land, (uint64_t)step / (STEPS - 1));
        incise(e, &job);
        slide(e, land, 0, creep * (float)ty_min(amount, 1));
        uplift(e, land, &target);
    }
    ty_arena_rewind(e->arena, mark);
}

/* Smooth random offsets of up to about 1, which change over `size` cells. */
static ty_elevations offsets(const eroder *e, const ty_elevations *land, size_t size, ty_rng *rng)
{
    ty_elevations random = blank(e, land->columns / size + 2, land->rows / size + 2);
    for (size_t i = 0; i < ty_elevations_size(&random); i++)
        random.heights[i] = (float)ty_rng_between(rng, -1, 1);
    return resampled(e, &random, land->columns, land->rows);
}

typedef struct bending {
    ty_elevations land, across, down, result;
} bending;

static void bend_strip(const void *context, ty_strip strip)
{
    const double reach = 0.9;
    const bending *job = context;
    const ty_elevations *land = &job->land;
    for (size_t z = strip.top, at = z * land->columns; z < strip.bottom; z++)
        for (size_t x = 0; x < land->columns; x++, at++) {
            double u = ty_clamp((double)x + reach * job->across.heights[at], 0,
                                (double)land->columns - 1.001);
            double v =
                ty_clamp((double)z + reach * job->down.heights[at], 0, (double)land->rows - 1.001);
            const float *near = ty_elevations_row(land, (size_t)v) + (size_t)u,
                        *far = near + land->columns;
            job->result.heights[at] =
                (float)ty_lerp(ty_lerp(near[0], near[1], u - floor(u)),
                               ty_lerp(far[0], far[1], u - floor(u)), v - floor(v));
        }
}

/* Bends the valleys that a grid has left straight. */
static ty_elevations meandering(const eroder *e, const ty_elevations *land)
{
    const size_t size = 3;
    ty_rng rng = ty_rng_seed(land->columns);
    bending job = {*land, .result = blank(e, land->columns, land->rows)};
    job.across = offsets(e, land, size, &rng);
    job.down = offsets(e, land, size, &rng);
    ty_strips_run(e->pool, land, bend_strip, &job);
    return job.result;
}

/* The change that erosion makes on that many coarse grids. */
static ty_elevations coarse_change(const eroder *e, const ty_elevations *land, int grids,
                                   double amount)
{
    ty_elevations change = blank(e, 2, 2);
    for (int grid = 0; grid < grids; grid++) {
        size_t side = ((size_t)COARSEST_CELLS << grid) + 1;
        ty_elevations original = resampled(e, land, side, side), eroded = blank(e, side, side);
        memcpy(eroded.heights, original.heights, side * side * sizeof(float));
        change = resampled(e, &change, side, side);
        ty_elevations_add(e->pool, &eroded, &change, 1);
        erode_grid(e, &eroded, amount);
        change = difference(e, &eroded, &original);
        change = meandering(e, &change);
    }
    return resampled(e, &change, land->columns, land->rows);
}

void ty_erode(ty_arena *scratch, ty_pool *pool, const ty_elevations *land,
              const ty_erosion *erosion)
{
    ty_range range = ty_elevations_range(land);
    if (erosion->amount == 0 || land->columns < 3 || land->rows < 3 || !(range.low < range.high))
        return;

    /* The land's own grid is less than an octave finer than the last, and counts for that part. */
    const eroder e = {scratch, pool};
    double octaves =
        1 + log2((ty_min((double)land->columns, (double)land->rows) - 1) / COARSEST_CELLS);
    int grids = (int)ty_max(ceil(octaves) - 1, 0);
    ty_arena_mark mark = scratch->top;
    ty_elevations change = coarse_change(&e, land, grids, erosion->amount);
    ty_elevations_add(pool, land, &change, 1);
    ty_arena_rewind(scratch, mark);
    erode_grid(&e, land, erosion->amount * ty_max(octaves - grids, 0));
    for (int i = 0; i < SLIDES; i++)
        slide(&e, land, erosion->talus, 0.5f);
    for (size_t i = 0; i < ty_elevations_size(land); i++)
        land->heights[i] = (float)ty_clamp(land->heights[i], range.low, range.high);
    ty_pits_open(scratch, pool, land, 1);
}
