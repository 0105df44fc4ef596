#include "render/multiscatter/rounds.h"

#include "base/schedule.h"
#include "render/march/pixel_error.h"
#include "render/multiscatter/cell_walks.h"
#include "render/multiscatter/reprojection.h"

/* The first round has at least this many walks. */
static const double first_walks = 16384;

/* Work is counted in flights, of which starting a walk, casting a ray by itself, and a shadow ray
 * are worth so many. */
static const double walk_work = 4, cast_work = 2, shadow_work = 0.4;

/* The work allowed for a picture of `usual_pixels` at the default tolerance: from the least, for
 * even media, up to the most, since more voxels have more detail to resolve. */
static const double least_work = 5e6, work_per_voxel = 8, most_work = 1.12e7;
static const double usual_pixels = 960 * 540, work_limit = 2e10;

/* A smaller picture shows the same clouds, and needs as many walks. Only thumbnails get fewer, in
 * proportion to their pixels, and down to this part. */
static const double thumbnail_pixels = 240 * 135, least_size = 0.05;

/* More walks resolve finer detail as well as lessening the noise, so the error falls only as their
 * number to about this power. A round aims a little under the tolerance. One that would multiply
 * the walks by far more than `most_growth` takes the square root of that factor instead. */
static const double convergence = -0.35, aim = 0.9, least_growth = 1.25, most_growth = 3;

/* An error of more than this many tolerances has missed. A smaller one has less to gain, and is
 * allowed less work, in proportion to its square. One that has missed gets this many times the work
 * of a picture that is no thumbnail, and if that does not mend it, the user is told. */
static const double missed = TY_MISSED_TOLERANCES, overtime = 8;

/* A key frame's walks are enough for a cell once they cover this part of it. */
static const double well_covered = 0.75;

enum { MOST_ROUNDS = 16, SMOOTHING_PASSES = 6 };

/* Cells are traced in bands of up to this size, column by column. Walks then find in the
 * processor's cache the voxels that their neighbours have read. */
enum { BAND_ROWS = 3, BAND_COLUMNS = 64 };

typedef struct solver {
    ty_arena *arena;
    ty_radiance_cache *cache;
    ty_pool *pool;
    const ty_cell_kernels *kernels;
    ty_cell_tracer **tracers; /* By worker. */
    size_t count;             /* Of the cells. */
    ty_cell *cells;
    double *wanted;    /* By cell: the walks that it is to have after this round. */
    double *variances; /* By cell: that of one walk, in stored pixel values. */
    double *errors;    /* By cell: the squared error in such values. */
    double tolerance;
    double surveyed;    /* The work that the survey took. */
    ty_walk_effort key; /* That of the key frame whose walks it has taken over, or else zero. */
    double credit;      /* The work that those are worth. */
    int rounds;
    bool is_rough; /* For the next fit. */
    ty_schedule bands, fields;

    /* By row, from the survey. */
    ty_depth_moments (*depths)[TY_RATIO_GROUPS];
    ty_environment *environments;
} solver;

static ty_cell_row row_of(const solver *s, size_t row, ty_worker *worker)
{
    size_t width = (size_t)s->cache->width;
    return (ty_cell_row){s->cache, &s->tracers[worker->index],
                         ty_walker_of(s->cache->walkers, &s->cache->walk_scene, worker),
                         s->cells + row * width, width};
}

static void survey_row(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_cell_row row = row_of(s, number, worker);
    for (size_t x = 0; x < row.count; x++)
        row.cells[x] = (ty_cell){(int)x, (int)number, .seed = ty_mix((uint64_t)number << 32 | x)};
    s->kernels->survey(&row, s->depths[number], &s->environments[number]);
}

static void survey(solver *s)
{
    size_t rows = (size_t)s->cache->height;
    s->depths = ty_arena_alloc(s->arena, rows, sizeof *s->depths);
    s->environments = TY_NEW_ARRAY(s->arena, ty_environment, rows);
    ty_pool_run(s->pool, rows, survey_row, s);
    s->cache->environment = ty_environment_of(s->environments, rows);
    for (int group = 0; group < TY_RATIO_GROUPS; group++) {
        ty_depth_moments all = {.weight = 1e-30};
        for (size_t row = 0; row < rows; row++) {
            const ty_depth_moments *own = &s->depths[row][group];
            all = (ty_depth_moments){all.weight + own->weight, all.sum + own->sum,
                                     all.squares + own->squares};
        }
        double mean = all.sum / all.weight;
        s->cache->groups[group].knots =
            ty_depth_knots_about(mean, sqrt(ty_max(all.squares / all.weight - mean * mean, 0)));
    }
}

static size_t bands_across(const solver *s)
{
    return ty_parts_for((size_t)s->cache->width, BAND_COLUMNS);
}

/* Each cell rounds its rays up or down by a number of its own. */
static void trace_band(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    size_t width = (size_t)s->cache->width, across = bands_across(s), column = number % across;
    size_t top = number / across * BAND_ROWS, left = column * width / across;
    size_t rows = ty_fewer((size_t)s->cache->height - top, BAND_ROWS);
    ty_cell_row row = row_of(s, top, worker);
    row.cells += left;
    row.count = (column + 1) * width / across - left;
    for (size_t i = 0; i < rows * row.count; i++) {
        ty_cell *cell = &row.cells[i / row.count * width + i % row.count];
        cell->wanted = s->wanted[cell - s->cells] - cell->borrowed -
                       TY_WALKS_PER_RAY * ty_rng_unit(&(ty_rng){cell->seed});
    }
    s->kernels->trace(&row, rows);
}

static ty_ratio_field *field_of(const solver *s, int number)
{
    return &s->cache->groups[number / TY_NORMALS].fields[number % TY_NORMALS];
}

static void fit_field(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_ratio_field *field = field_of(s, (int)number);
    if (ty_ratio_field_is_empty(field))
        return;
    if (!field->ratios)
        field->ratios = TY_NEW_ARRAY(&worker->persistent, ty_ratio, s->count);
    s->cache->kernels->fit(field, s->is_rough, &worker->scratch);
}

/* The light of such a field is counted in the diffuse part as well. */
static bool is_deep(int field)
{
    return field % TY_NORMALS == TY_DEEP && field / TY_NORMALS % TY_RECEIVERS == TY_RECEIVER_VOXELS;
}

static double walks_of(const ty_cell *cell)
{
    return (double)cell->walks + cell->borrowed;
}

static double walks_shown(const solver *s)
{
    double sum = 0;
    for (size_t i = 0; i < s->count; i++)
        sum += s->cells[i].shows_any ? walks_of(&s->cells[i]) : 0;
    return sum;
}

static void find_variances(void *context, size_t row, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    const ty_sampling_context *sampling = &s->cache->walk_scene.streams->volumes->media->sampling;
    size_t width = (size_t)s->cache->width;
    int used[TY_RATIO_GROUPS * TY_NORMALS], *end = used;
    for (int k = 0; k < TY_RATIO_GROUPS * TY_NORMALS; k++)
        if (field_of(s, k)->rows[row])
            *end++ = k;
    for (size_t i = row * width; i < (row + 1) * width; i++) {
        const ty_cell *cell = &s->cells[i];
        double light = 0, deviation = 0, error = 0;
        for (const int *k = used; k < end; k++) {
            ty_ratio_misfit own = s->cache->kernels->misfit(field_of(s, *k), cell->x, cell->y);
            light += is_deep(*k) ? 0 : own.light;

            deviation += own.squares;
            error += own.error * own.error;
        }
        double walks = walks_of(cell);
        light /= walks;
        double slope = ty_sensitivity(ty_float8_all((float)light))[0] /
                       ty_max(light * sampling->inverse_knee, 1);
        s->variances[i] = deviation / walks * slope * slope;
        s->errors[i] = error * pow(slope / walks, 2);
    }
}

static double estimated_error(const solver *s)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < s->count; i++) {
        sum += s->errors[i];
        count += s->cells[i].shows_any;
    }
    return sqrt(sum / ty_max(count, 1));
}

static void average(double *a, double *b)
{
    *a = *b = (*a + *b) / 2;
}

/* Each pass averages every cell with its neighbours, forwards and then backwards. */
static void smooth(const solver *s, double *values)
{
    size_t width = (size_t)s->cache->width;
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (size_t i = 0; i < s->count; i++) {
            if ((i + 1) % width != 0)
                average(&values[i], &values[i + 1]);
            if (i + width < s->count)
                average(&values[i], &values[i + width]);
        }
        for (size_t i = s->count - 1; i > 0; i--) {
            if (i % width != 0)
                average(&values[i], &values[i - 1]);
            if (i >= width)
                average(&values[i], &values[i - width]);
        }
    }
}

/* The least work gives each cell walks in proportion to their deviation. That is known only
 * roughly, so it is smoothed, and no cell gets much less than the mean. */
static void plan_round(const solver *s, double walks)
{
    double mean = 0, total = 0;
    for (size_t i = 0; i < s->count; i++)
        mean += (s->wanted[i] = s->variances[i]) / (double)s->count;
    smooth(s, s->wanted);
    for (size_t i = 0; i < s->count; i++) {
        s->wanted[i] = sqrt(s->wanted[i] + mean / 16);
        total += s->cells[i].shows_any ? s->wanted[i] : 0;
    }
    for (size_t i = 0; i < s->count; i++)
        s->wanted[i] *= walks / total;
}

typedef struct counts {
    double walks, flights, casts, shadows;
} counts;

static counts counts_of(const solver *s)
{
    counts sum = {0};
    for (size_t i = 0; i < s->pool->size; i++) {
        const ty_walker *own = s->cache->walkers[i];
        if (own)
            sum = (counts){sum.walks + (double)own->counts.walks,
                           sum.flights + (double)own->counts.flights,
                           sum.casts + (double)own->stream->casts,
                           sum.shadows + (double)own->counts.shadow_rays};
    }
    return sum;
}

static double work_done(const solver *s)
{
    counts all = counts_of(s);
    return all.flights + walk_work * all.walks + cast_work * all.casts + shadow_work * all.shadows;
}

static double walks_work(const solver *s)
{
    return work_done(s) - s->surveyed + s->credit;
}

static double work_allowed(const solver *s, double smallest)
{
    const ty_render_options *options = &s->cache->walk_scene.streams->scene->options;
    double pixels = (double)options->width * options->height;
    double size =
        ty_clamp(pixels / thumbnail_pixels, smallest, ty_max(sqrt(pixels / usual_pixels), 1));
    double usual =
        ty_min(least_work + work_per_voxel * (double)s->cache->walk_scene.streams->volumes->voxels,
               most_work);
    return ty_min(usual * size * s->cache->noise_weight *
                      pow(TY_DEFAULT_TOLERANCE / s->tolerance, 2),
                  work_limit);
}

/* Scales the diffuse model to the light that long walks have found so far. */
static void calibrate(const solver *s)
{
    ty_rgba deep = {0}, expected = {0};
    for (size_t i = 0; i < s->count; i++)
        deep += s->cells[i].deep, expected += s->cells[i].expected;
    for (int c = 0; c < 3; c++)
        s->cache->deep_gain[c] =
            expected[c] > 0 ? (float)ty_clamp(deep[c] / expected[c], 1e-3, 4) : 1;
    s->cache->deep_gain[3] = 1;
}

static void run_round(solver *s)
{
    if (s->key.walks == 0)
        calibrate(s);
    ty_schedule_run(&s->bands, s->pool, trace_band, s);
    s->rounds++;
}

/* Returns the estimated error. */
static double fit(solver *s, bool is_rough)
{
    s->is_rough = is_rough;
    ty_schedule_run(&s->fields, s->pool, fit_field, s);
    ty_pool_run(s->pool, (size_t)s->cache->height, find_variances, s);
    return estimated_error(s);
}

/* What the next round is to multiply the walks by; 0 if there is to be none. */
static double growth_for(const solver *s, double error)
{
    double done = walks_work(s);
    double allowed =
        work_allowed(s, least_size) * ty_min(pow(error / (aim * missed * s->tolerance), 2), 1);
    bool is_spent = done * least_growth > allowed;
    double goal = s->tolerance * (is_spent ? missed : 1);
    double growth = ty_min(pow(aim * goal / error, 1 / convergence),
                           (is_spent ? overtime * work_allowed(s, 1) : allowed) / done);
    if (error <= goal || growth < least_growth || s->rounds == MOST_ROUNDS)
        return 0;
    return growth > 2 * most_growth ? ty_max(sqrt(growth), most_growth) : growth;
}

/* While most of the budget is left, a rough fit is enough to show that more walks are needed.
 * Returns the estimated error. */
static double converge(solver *s)
{
    for (;;) {
        run_round(s);
        bool is_early = 2 * walks_work(s) < work_allowed(s, least_size);
        double growth = is_early ? growth_for(s, fit(s, true)) : 0;
        if (growth == 0) {
            double error = fit(s, false);
            growth = growth_for(s, error);
            if (growth == 0)
                return error;
        }
        plan_round(s, growth * walks_shown(s));
    }
}

/* Takes over a key frame's walks, if there are any. A first round then shows the variance of the
 * cells that they do not cover, and the next is planned to give those their share. */
static void borrow(solver *s)
{
    s->key = ty_walks_reproject(s->cache, s->cells, s->pool);
    if (s->key.walks == 0)
        return;
    run_round(s);
    fit(s, true);
    plan_round(s, s->key.walks);
    for (size_t i = 0; i < s->count; i++) {
        const ty_cell *cell = &s->cells[i];
        s->wanted[i] = cell->borrowed + s->wanted[i] * ty_max(1 - cell->covered / well_covered, 0);
        s->credit += cell->shows_any ? s->key.work * cell->borrowed / s->key.walks : 0;
    }
}

static void report(const solver *s)
{
    ty_stats *stats = s->cache->walk_scene.streams->scene->stats;
    const char *pass = s->pool->pass;
    counts all = counts_of(s);
    ty_stats_add(stats, (ty_stat){pass, "rounds", TY_STAT_COUNT, s->rounds});
    ty_stats_add(stats, (ty_stat){pass, "walks", TY_STAT_COUNT, all.walks});
    if (s->credit > 0)
        ty_stats_add(stats, (ty_stat){pass, "walks of the key frame", TY_STAT_COUNT,
                                      s->credit / s->key.work * s->key.walks});
    ty_stats_add(stats, (ty_stat){pass, "flights", TY_STAT_COUNT, all.flights});
    ty_stats_add(stats, (ty_stat){pass, "single rays", TY_STAT_COUNT, all.casts});
}

double ty_radiance_cache_fill(ty_arena *arena, ty_radiance_cache *cache, ty_pool *pool)
{
    size_t count = (size_t)cache->width * (size_t)cache->height;
    ty_arena *work = ty_arena_nest(arena);
    solver s = {work,
                cache,
                pool,
                TY_PICK_KERNELS(ty_cell_kernels, cache->walk_scene.streams->scene->options.simd),
                TY_NEW_ARRAY(work, ty_cell_tracer *, pool->size),
                count,
                TY_NEW_ARRAY(work, ty_cell, count),
                TY_NEW_ARRAY(work, double, count),
                TY_NEW_ARRAY(work, double, count),
                TY_NEW_ARRAY(work, double, count),
                .tolerance = cache->walk_scene.streams->volumes->media->sampling.walk_tolerance};
    s.bands =
        ty_schedule_create(work, ty_parts_for((size_t)cache->height, BAND_ROWS) * bands_across(&s));
    s.fields = ty_schedule_create(work, (size_t)TY_RATIO_GROUPS * TY_NORMALS);
    survey(&s);
    for (size_t i = 0; i < count; i++)
        s.wanted[i] = first_walks * cache->noise_weight / (double)count;
    s.surveyed = work_done(&s);
    borrow(&s);
    double error = converge(&s);
    ty_walks_keep(cache, s.cells, (ty_walk_effort){walks_work(&s), walks_shown(&s)});
    report(&s);
    ty_arena_free(work);
    return error;
}
