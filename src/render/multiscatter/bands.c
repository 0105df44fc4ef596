#include "render/multiscatter/bands.h"

#include "render/multiscatter/cell_walks.h"
#include "render/multiscatter/ratio_exchange.h"

/* Starting a walk, casting a ray by itself, and a shadow ray are worth so many flights. */
static const double walk_work = 4, cast_work = 2, shadow_work = 0.4;

/* Cells are traced in bands of up to this size, column by column. Walks then find in the
 * processor's cache the voxels that their neighbours have read. */
enum { BAND_ROWS = 3, BAND_COLUMNS = 64 };

typedef struct band {
    size_t left, top, columns, rows;
    double work;
} band;

struct ty_bands {
    ty_arena *arena;
    ty_radiance_cache *cache;
    ty_cell *cells;
    ty_pool *pool;
    const ty_cell_kernels *kernels;
    ty_cell_tracer **tracers; /* By worker. */
    TY_LIST(band) list;
    ty_schedule schedule;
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
    size_t width = (size_t)cache->width, height = (size_t)cache->height;
    size_t across = ty_parts_for(width, BAND_COLUMNS);
    for (size_t top = 0; top < height; top += BAND_ROWS)
        for (size_t i = 0; i < across; i++) {
            size_t left = i * width / across, right = (i + 1) * width / across;
            TY_PUSH(arena, self->list) =
                (band){left, top, right - left, .rows = ty_fewer(height - top, BAND_ROWS)};
        }
    self->schedule = ty_schedule_create(arena, self->list.count);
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

typedef struct tracing {
    const ty_bands *bands;
    const double *wanted;
} tracing;

/* The differences are whole numbers, so the work does not depend on what the walker did before. */
static double work_since(const ty_walker *walker, ty_walk_counts before, size_t casts_before)
{
    return (double)(walker->counts.flights - before.flights) +
           walk_work * (double)(walker->counts.walks - before.walks) +
           cast_work * (double)(walker->stream->casts - casts_before) +
           shadow_work * (double)(walker->counts.shadow_rays - before.shadow_rays);
}

/* Each cell rounds its rays up or down by a number of its own. */
static void trace_band(void *context, size_t number, ty_worker *worker)
{
    const tracing *all = context;
    const ty_bands *self = all->bands;
    band *own = &self->list.items[number];
    for (size_t y = own->top; y < own->top + own->rows; y++)
        for (size_t x = own->left; x < own->left + own->columns; x++) {
            ty_cell *cell = cell_at(self, x, y);
            cell->wanted = all->wanted[cell - self->cells] - cell->borrowed -
                           TY_WALKS_PER_RAY * ty_rng_unit(&(ty_rng){cell->seed});
        }
    ty_cell_row row = row_of(self, cell_at(self, own->left, own->top), own->columns, worker);
    ty_walk_counts before = row.walker->counts;
    size_t casts_before = row.walker->stream->casts;
    self->kernels->trace(&row, own->rows);
    own->work += work_since(row.walker, before, casts_before);
}

static void exchange_band(void *context, size_t number, ty_worker *worker, ty_archive *archive)
{
    const ty_bands *self = ((const tracing *)context)->bands;
    band *own = &self->list.items[number];
    ty_archive_exchange(archive, &own->work, sizeof own->work);
    for (size_t y = own->top; y < own->top + own->rows; y++) {
        ty_archive_exchange(archive, cell_at(self, own->left, y), own->columns * sizeof(ty_cell));
        for (int field = 0; field < TY_RATIO_FIELDS; field++)
            ty_ratio_sums_exchange(ty_ratio_field_of(self->cache, field), (int)own->left, (int)y,
                                   own->columns, &worker->persistent, archive);
    }
}

void ty_bands_trace(const ty_bands *bands, const double *wanted)
{
    ty_prepass_share(scene_of(bands)->options.prepass, bands->pool,
                     (ty_prepass_tasks){bands->list.count, trace_band, exchange_band,
                                        &(tracing){bands, wanted}, &bands->schedule});
}

double ty_bands_work(const ty_bands *bands)
{
    double sum = 0;
    for (const band *own = bands->list.items; own < TY_END(bands->list); own++)
        sum += own->work;
    return sum;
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
