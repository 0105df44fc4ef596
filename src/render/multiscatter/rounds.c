#include "render/multiscatter/rounds.h"

#include "render/march/pixel_error.h"
#include "render/multiscatter/bands.h"
#include "render/multiscatter/ratio_exchange.h"
#include "render/multiscatter/reprojection.h"

/* The first round has at least this many walks. */
static const double first_walks = 16384;

/* The work allowed, in flights, for a picture of `usual_pixels` at the default tolerance: from the
 * least, for even media, up to the most, since more voxels have more detail to resolve. */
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

typedef struct solver {
    ty_radiance_cache *cache;
    ty_pool *pool;
    size_t count; /* Of the cells. */
    ty_cell *cells;
    double *wanted;    /* By cell: the walks that it is to have after this round. */
    double *variances; /* By cell: that of one walk, in stored pixel values. */
    double *errors;    /* By cell: the squared error in such values. */
    double tolerance;
    double work;        /* That of its own rounds. */
    ty_walk_effort key; /* That of the key frame whose walks it has taken over, or else zero. */
    double credit;      /* The work that those are worth. */
    int rounds;
    bool is_rough; /* For the next fit. */
    ty_bands *bands;
} solver;

static void fit_field(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_ratio_field *field = ty_ratio_field_of(s->cache, (int)number);
    if (ty_ratio_field_is_empty(field))
        return;
    if (!field->ratios)
        field->ratios = TY_NEW_ARRAY(&worker->persistent, ty_ratio, s->count);
    s->cache->kernels->fit(field, s->is_rough, &worker->scratch);
}

static void exchange_field(void *context, size_t number, ty_worker *worker, ty_archive *archive)
{
    const solver *s = context;
    ty_ratios_exchange(ty_ratio_field_of(s->cache, (int)number), &worker->persistent, archive);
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
    int used[TY_RATIO_FIELDS], *end = used;
    for (int k = 0; k < TY_RATIO_FIELDS; k++)
        if (ty_ratio_field_of(s->cache, k)->rows[row])
            *end++ = k;
    for (size_t i = row * width; i < (row + 1) * width; i++) {
        const ty_cell *cell = &s->cells[i];
        double light = 0, deviation = 0, error = 0;
        for (const int *k = used; k < end; k++) {
            ty_ratio_misfit own =
                s->cache->kernels->misfit(ty_ratio_field_of(s->cache, *k), cell->x, cell->y);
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

static void exchange_variances(void *context, size_t row, ty_worker *worker, ty_archive *archive)
{
    (void)worker;
    const solver *s = context;
    size_t width = (size_t)s->cache->width;
    ty_archive_exchange(archive, s->variances + row * width, width * sizeof(double));
    ty_archive_exchange(archive, s->errors + row * width, width * sizeof(double));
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

static double walks_work(const solver *s)
{
    return s->work + s->credit;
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
    s->work += ty_bands_trace(s->bands, s->wanted);
    s->rounds++;
}

/* Returns the estimated error. */
static double fit(solver *s, bool is_rough)
{
    s->is_rough = is_rough;
    ty_prepass *prepass = s->cache->walk_scene.streams->scene->options.prepass;
    ty_prepass_share(prepass, s->pool,
                     (ty_prepass_tasks){TY_RATIO_FIELDS, fit_field, exchange_field, s});
    ty_prepass_share(
        prepass, s->pool,
        (ty_prepass_tasks){(size_t)s->cache->height, find_variances, exchange_variances, s});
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
    ty_stats_add(stats, (ty_stat){pass, "rounds", TY_STAT_COUNT, s->rounds});
    ty_bands_report(s->bands);
    if (s->credit > 0)
        ty_stats_add(stats, (ty_stat){pass, "walks of the key frame", TY_STAT_COUNT,
                                      s->credit / s->key.work * s->key.walks});
}

double ty_radiance_cache_fill(ty_arena *arena, ty_radiance_cache *cache, ty_pool *pool)
{
    size_t count = (size_t)cache->width * (size_t)cache->height;
    ty_arena *work = ty_arena_nest(arena);
    solver s = {cache,
                pool,
                count,
                TY_NEW_ARRAY(work, ty_cell, count),
                TY_NEW_ARRAY(work, double, count),
                TY_NEW_ARRAY(work, double, count),
                TY_NEW_ARRAY(work, double, count),
                .tolerance = cache->walk_scene.streams->volumes->media->sampling.walk_tolerance};
    s.bands = ty_bands_create(work, cache, s.cells, pool);
    ty_bands_survey(s.bands);
    for (size_t i = 0; i < count; i++)
        s.wanted[i] = first_walks * cache->noise_weight / (double)count;
    borrow(&s);
    double error = converge(&s);
    ty_walks_keep(cache, s.cells, (ty_walk_effort){walks_work(&s), walks_shown(&s)});
    report(&s);
    ty_arena_free(work);
    return error;
}
