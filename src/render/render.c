#include "render/render.h"

#include <pthread.h>
#include <stdatomic.h>

#include "render/diffuse/diffuse.h"
#include "render/path/path.h"
#include "render/sampler.h"
#include "render/skylight/skylight.h"

/* Path tracing is slow enough that a tile is shared out in strips of so many rows. */
enum { PATH_STRIP = 4 };

/* What one worker keeps from tile to tile. */
typedef struct easel {
    ty_tracer *tracer;
    ty_pixel *pixels;
} easel;

typedef struct job {
    ty_arena *arena;
    const ty_scene *scene;
    const ty_render_options *options;
    const ty_film *film;
    ty_stats *stats;
    ty_pool *pool;
    ty_stage *stage;
    const ty_path_scene *path_scene; /* NULL unless there are media, and paths to trace. */
    easel *easels;

    ty_rect region;
    size_t columns, rows;       /* Of the tiles that it touches. */
    size_t strips;              /* In a tile. */
    atomic_size_t *done_in_row; /* Strips, for each of those rows. */
    atomic_bool cancelled;

    pthread_mutex_t lock; /* Held for `done`, and to report it. */
    size_t done;
} job;

ty_render_options ty_render_defaults(void)
{
    return (ty_render_options){
        .width = 800,
        .height = 600,
        .simd = ty_simd_best(),
        .tolerance = 0.01,
        .samples = 256,
        .antialias = {.depth = 3, .threshold = 0.3, .gamma = 2.5, .jitter = 1},
    };
}

/* The part of the region in a tile; tiles are counted from the first that it touches. */
static ty_rect tile_area(const job *self, size_t column, size_t row)
{
    ty_rect region = self->region;
    int left = (region.left / TY_TILE_SIZE + (int)column) * TY_TILE_SIZE;
    int top = (region.top / TY_TILE_SIZE + (int)row) * TY_TILE_SIZE;
    return (ty_rect){column == 0 ? region.left : left, row == 0 ? region.top : top,
                     column + 1 == self->columns ? region.right : left + TY_TILE_SIZE,
                     row + 1 == self->rows ? region.bottom : top + TY_TILE_SIZE};
}

static const easel *easel_of(job *self, ty_worker *worker)
{
    easel *own = &self->easels[worker->index];
    if (!own->tracer) {
        own->pixels = TY_NEW_ARRAY(&worker->lasting, ty_pixel, (size_t)TY_TILE_SIZE * TY_TILE_SIZE);
        own->tracer = ty_tracer_create(&worker->lasting, self->stage);
        if (self->path_scene)
            own->tracer->paths = ty_paths_create(self->path_scene, worker);
        else if (self->stage->media)
            own->tracer->media = ty_media_cursor_create(self->stage->media, worker);
    }
    return own;
}

static void report_progress(job *self)
{
    const ty_film *film = self->film;
    pthread_mutex_lock(&self->lock);
    if (!film->progress(film->context, ++self->done, self->columns * self->rows * self->strips))
        self->cancelled = true;
    pthread_mutex_unlock(&self->lock);
}

static void map_tones(const ty_settings *settings, ty_rect area, ty_pixel *pixels)
{
    int count = (area.right - area.left) * (area.bottom - area.top);
    for (int i = 0; i < count && settings->tone_map != TY_TONE_MAP_NONE; i++)
        pixels[i].rgb =
            ty_tone_map_apply(settings->tone_map, settings->working_gamma, pixels[i].rgb);
}

static void render_area(job *self, ty_rect area, ty_worker *worker)
{
    const easel *own = easel_of(self, worker);
    ty_sample_area(own->tracer, area, own->pixels, &worker->scratch);
    map_tones(&self->scene->settings, area, own->pixels);
    self->film->tile(self->film->context, area, own->pixels, worker);
}

static void render_strip(void *context, size_t number, ty_worker *worker)
{
    job *self = context;
    if (self->cancelled)
        return;
    const ty_film *film = self->film;
    size_t tile = number / self->strips, row = tile / self->columns;
    ty_rect area = tile_area(self, tile % self->columns, row), strip = area;
    int height = TY_TILE_SIZE / (int)self->strips;
    strip.top += (int)(number % self->strips) * height;
    strip.bottom = (int)ty_min(strip.top + height, area.bottom);
    if (strip.top < strip.bottom)
        render_area(self, strip, worker);
    if (++self->done_in_row[row] == self->columns * self->strips && film->band)
        film->band(film->context,
                   (ty_rect){self->region.left, area.top, self->region.right, area.bottom}, worker);
    if (film->progress)
        report_progress(self);
}

static size_t tiles_touched(int start, int end)
{
    int count = end > start ? (end - 1) / TY_TILE_SIZE + 1 - start / TY_TILE_SIZE : 0;
    return (size_t)count;
}

static void render_tiles(job *self)
{
    self->region = self->options->region;
    if (self->region.right == 0 && self->region.bottom == 0)
        self->region = (ty_rect){0, 0, self->options->width, self->options->height};
    self->columns = tiles_touched(self->region.left, self->region.right);
    self->rows = tiles_touched(self->region.top, self->region.bottom);
    self->done_in_row = TY_NEW_ARRAY(self->arena, atomic_size_t, self->rows);
    self->easels = TY_NEW_ARRAY(self->arena, easel, self->pool->size);
    self->strips = self->path_scene ? TY_TILE_SIZE / PATH_STRIP : 1;
    ty_pool_run(self->pool, self->columns * self->rows * self->strips, render_strip, self);
}

static void add_count(ty_stats *stats, const char *pass, const char *name, uint64_t count)
{
    ty_stats_add(stats, (ty_stat){pass, name, TY_STAT_COUNT, (double)count});
}

/* Adds the time since `*start` to a pass, and starts the next. */
static void add_time(ty_stats *stats, const char *pass, double *start)
{
    double now = ty_stats_clock();
    ty_stats_add(stats, (ty_stat){pass, "time", TY_STAT_SECONDS, now - *start});
    *start = now;
}

static void add_ray_counts(const job *self)
{
    for (size_t i = 0; i < self->pool->size; i++) {
        const ty_tracer *tracer = self->easels[i].tracer;
        if (!tracer)
            continue;
        add_count(self->stats, "trace", "camera rays", tracer->counts.samples);
        add_count(self->stats, "trace", "rays", tracer->counts.rays);
        add_count(self->stats, "trace", "shadow rays", tracer->counts.shadow_rays);
        if (tracer->media)
            ty_media_report(tracer->media, self->stats);
        if (tracer->paths)
            ty_paths_report(tracer->paths, self->stats);
    }
}

static void run_passes(void *context)
{
    job *self = context;
    double start = ty_stats_clock();
    self->stage = ty_stage_prepare(self->arena, self->scene, self->options, self->stats);
    add_time(self->stats, "prepare", &start);
    add_count(self->stats, "prepare", "objects", self->stage->world->child_count);
    add_count(self->stats, "prepare", "lights", self->stage->lamp_count);

    self->stage->media = ty_media_prepare(self->arena, self->stage, self->pool);
    if (self->stage->media && self->options->integrator == TY_INTEGRATOR_PATH) {
        self->path_scene = ty_paths_prepare(self->arena, self->stage->media);
    } else if (self->stage->media) {
        ty_diffuse_solve(self->arena, self->stage->media, self->pool);
        self->stage->skylight = ty_skylight_solve(self->arena, self->stage->media, self->pool);
    }
    start = ty_stats_clock();
    render_tiles(self);
    add_time(self->stats, "trace", &start);
    add_ray_counts(self);
}

bool ty_render(ty_arena *arena, const ty_scene *scene, const ty_render_options *options,
               const ty_film *film, ty_stats *stats)
{
    job self = {.arena = arena,
                .scene = scene,
                .options = options,
                .film = film,
                .stats = stats,
                .pool = ty_pool_create(arena, options->threads),
                .lock = PTHREAD_MUTEX_INITIALIZER};
    bool finished = ty_protect(arena->trap, run_passes, &self);
    ty_pool_free(self.pool);
    if (!finished) {
        ty_trap fault = *arena->trap;
        ty_fail(arena->trap, fault.place, "%s", fault.reason);
    }
    return !self.cancelled;
}
