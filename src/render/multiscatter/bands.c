#include "render/multiscatter/bands.h"

#include <stdlib.h>

#include "render/multiscatter/cell_walks.h"
#include "render/multiscatter/ratio_exchange.h"

/* Starting a walk, casting a ray by itself, and a shadow ray are worth so many flights. */
static const double walk_work = 4, cast_work = 2, shadow_work = 0.4;

/* Cells are traced in bands of up to this size, column by column. Walks then find in the
 * processor's cache the voxels that their neighbours have read. */
enum { BAND_ROWS = 3, BAND_COLUMNS = 64 };

/* A band ends sooner once it has this part of a round's work, if that is enough to keep the walks'
 * vectors full. */
static const double largest_share = 1.0 / 128, least_work = 5e4;

struct ty_bands {
    ty_arena *arena;
    ty_radiance_cache *cache;
    ty_cell *cells;
    ty_pool *pool;
    const ty_cell_kernels *kernels;
    ty_cell_tracer **tracers; /* By worker. */
};

static const ty_render_scene *scene_of(const ty_bands *self)
{
    return self->cache->walk_scene.streams->scene;
}

ty_bands *ty_bands_create(ty_arena *arena, ty_radiance_cache *cache, ty_cell *cells, ty_pool *pool)
{
    ty_bands *self = TY_NEW(arena, ty_bands);
    *self = (ty_bands){arena, cache, cells, pool,
                       .tracers = TY_NEW_ARRAY(arena, ty_cell_tracer *, pool->size)};
    self->kernels = TY_PICK_KERNELS(ty_cell_kernels, scene_of(self)->options.simd);
    return self;
}

static ty_cell *cell_at(const ty_bands *self, size_t x, size_t y)
{
    return &self->cells[y * (size_t)self->cache->width + x];
}

static ty_cell_row row_of(const ty_bands *self, ty_cell *first, size_t count, ty_worker *worker)
{
    ty_radiance_cache *cache = self->cache;
    return (ty_cell_row){cache, &self->tracers[worker->index],
                         ty_walker_of(cache->walkers, &cache->walk_scene, worker), first, count};
}

/* The survey */

typedef struct survey {
    const ty_bands *bands;
    ty_depth_moments (*depths)[TY_RATIO_GROUPS]; /* By row. */
    ty_environment *environments;                /* By row. */
} survey;

static void survey_row(void *context, size_t y, ty_worker *worker)
{
    const survey *all = context;
    const ty_bands *self = all->bands;
    ty_cell_row row = row_of(self, cell_at(self, 0, y), (size_t)self->cache->width, worker);
    for (size_t x = 0; x < row.count; x++)
        row.cells[x] = (ty_cell){(int)x, (int)y, .seed = ty_mix((uint64_t)y << 32 | x)};
    self->kernels->survey(&row, all->depths[y], &all->environments[y]);
}

static ty_depth_knots knots_for(const survey *all, int group)
{
    ty_depth_moments sums = {.weight = 1e-30};
    for (int y = 0; y < all->bands->cache->height; y++) {
        const ty_depth_moments *own = &all->depths[y][group];
        sums = (ty_depth_moments){sums.weight + own->weight, sums.sum + own->sum,
                                  sums.squares + own->squares};
    }
    double mean = sums.sum / sums.weight;
    return ty_depth_knots_about(mean, sqrt(ty_max(sums.squares / sums.weight - mean * mean, 0)));
}

void ty_bands_survey(const ty_bands *bands)
{
    size_t rows = (size_t)bands->cache->height;
    survey all = {bands, ty_arena_alloc(bands->arena, rows, sizeof *all.depths),
                  TY_NEW_ARRAY(bands->arena, ty_environment, rows)};
    ty_pool_run(bands->pool, rows, survey_row, &all);
    bands->cache->environment = ty_environment_of(all.environments, rows);
    for (int group = 0; group < TY_RATIO_GROUPS; group++)
        bands->cache->groups[group].knots = knots_for(&all, group);
}

/* Rounds */

typedef struct band {
    size_t left, top, columns, rows;
    double estimate, work; /* The work that it is expected to take, and that it took. */
} band;

typedef struct tracing {
    const ty_bands *bands;
    TY_LIST(band) list;
} tracing;

/* A cell that has shown nothing is likely to cost only its rays. */
static double work_due(const ty_cell *cell)
{
    double walks = ty_max(cell->wanted - (double)cell->walks, 0);
    return walks * (cell->shows_any ? cell->work_per_walk : walk_work / TY_WALKS_PER_RAY);
}

/* Each cell rounds its rays up or down by a number of its own. Returns the work that is due. */
static double set_targets(const ty_bands *self, const double *wanted)
{
    double total = 0;
    for (size_t i = 0; i < (size_t)self->cache->width * (size_t)self->cache->height; i++) {
        ty_cell *cell = &self->cells[i];
        cell->wanted =
            wanted[i] - cell->borrowed - TY_WALKS_PER_RAY * ty_rng_unit(&(ty_rng){cell->seed});
        total += work_due(cell);
    }
    return total;
}

static band band_from(const ty_bands *self, size_t left, size_t top, double most_work)
{
    size_t rest = (size_t)self->cache->width - left;
    size_t most_columns = ty_parts_for(rest, ty_parts_for(rest, BAND_COLUMNS));
    band own = {left, top, .rows = ty_fewer((size_t)self->cache->height - top, BAND_ROWS)};
    for (; own.columns < most_columns && own.estimate < most_work; own.columns++)
        for (size_t y = top; y < top + own.rows; y++)
            own.estimate += work_due(cell_at(self, left + own.columns, y));
    return own;
}

/* So that no thread is left with a long band at the end. Every shard must find the same order. */
static int longest_first(const void *left, const void *right)
{
    const band *a = left, *b = right;
    if (a->estimate != b->estimate)
        return a->estimate < b->estimate ? 1 : -1;
    if (a->top != b->top)
        return a->top > b->top ? 1 : -1;
    return (a->left > b->left) - (a->left < b->left);
}

static void list_bands(tracing *all, double most_work)
{
    const ty_bands *self = all->bands;
    for (size_t top = 0; top < (size_t)self->cache->height; top += BAND_ROWS)
        for (size_t left = 0; left < (size_t)self->cache->width;) {
            band own = band_from(self, left, top, most_work);
            TY_PUSH(self->arena, all->list) = own;
            left += own.columns;
        }
    if (all->list.count > 0)
        qsort(all->list.items, all->list.count, sizeof(band), longest_first);
}

/* The differences are whole numbers, so the work does not depend on what the walker did before. */
static double work_since(const ty_walker *walker, ty_walk_counts before, size_t casts_before)
{
    return (double)(walker->counts.flights - before.flights) +
           walk_work * (double)(walker->counts.walks - before.walks) +
           cast_work * (double)(walker->stream->casts - casts_before) +
           shadow_work * (double)(walker->counts.shadow_rays - before.shadow_rays);
}

static void trace_band(void *context, size_t number, ty_worker *worker)
{
    const tracing *all = context;
    const ty_bands *self = all->bands;
    band *own = &all->list.items[number];
    ty_cell_row row = row_of(self, cell_at(self, own->left, own->top), own->columns, worker);
    ty_walk_counts before = row.walker->counts;
    size_t casts_before = row.walker->stream->casts;
    self->kernels->trace(&row, own->rows);
    own->work = work_since(row.walker, before, casts_before);
    size_t walks = row.walker->counts.walks - before.walks;
    for (size_t y = own->top; y < own->top + own->rows && walks > 0; y++)
        for (size_t x = own->left; x < own->left + own->columns; x++)
            cell_at(self, x, y)->work_per_walk = own->work / (double)walks;
}

static void exchange_band(void *context, size_t number, ty_worker *worker, ty_archive *archive)
{
    const tracing *all = context;
    const ty_bands *self = all->bands;
    band *own = &all->list.items[number];
    ty_archive_exchange(archive, &own->work, sizeof own->work);
    for (size_t y = own->top; y < own->top + own->rows; y++) {
        ty_archive_exchange(archive, cell_at(self, own->left, y), own->columns * sizeof(ty_cell));
        for (int field = 0; field < TY_RATIO_FIELDS; field++)
            ty_ratio_sums_exchange(ty_ratio_field_of(self->cache, field), (int)own->left, (int)y,
                                   own->columns, &worker->persistent, archive);
    }
}

double ty_bands_trace(const ty_bands *bands, const double *wanted)
{
    tracing all = {.bands = bands};
    list_bands(&all, ty_max(set_targets(bands, wanted) * largest_share, least_work));
    ty_prepass_share(scene_of(bands)->options.prepass, bands->pool,
                     (ty_prepass_tasks){all.list.count, trace_band, exchange_band, &all});
    double work = 0;
    for (const band *own = all.list.items; own < TY_END(all.list); own++)
        work += own->work;
    return work;
}

static void add_count(const ty_bands *self, const char *name, size_t count)
{
    ty_stats_add(scene_of(self)->stats,
                 (ty_stat){self->pool->pass, name, TY_STAT_COUNT, (double)count});
}

void ty_bands_report(const ty_bands *bands)
{
    for (size_t i = 0; i < bands->pool->size; i++) {
        const ty_walker *own = bands->cache->walkers[i];
        if (!own)
            continue;
        add_count(bands, "walks", own->counts.walks);
        add_count(bands, "flights", own->counts.flights);
        add_count(bands, "single rays", own->stream->casts);
    }
}
