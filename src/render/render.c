#include "render/render.h"

#include "render/diffuse/diffuse.h"
#include "render/indirect/indirect.h"
#include "render/matte.h"
#include "render/path/path.h"
#include "render/photons/photons.h"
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

    TY_LIST(ty_rect) areas; /* To be rendered. */
} job;

ty_render_options ty_render_defaults(void)
{
    return (ty_render_options){
        .width = 800,
        .height = 600,
        .simd = ty_simd_best(),
        .tolerance = 0.01,
        .samples = 256,
        .quality = TY_QUALITY_FULL,
        .antialias = {.depth = 3, .threshold = 0.3, .gamma = 2.5, .jitter = 1},
    };
}

static const easel *easel_of(job *self, ty_worker *worker)
{
    easel *own = &self->easels[worker->index];
    if (!own->tracer) {
        own->pixels = TY_NEW_ARRAY(&worker->lasting, ty_pixel, (size_t)TY_TILE_SIZE * TY_TILE_SIZE);
        own->tracer = ty_tracer_create(&worker->lasting, self->stage);
        own->tracer->worker = worker;
        if (self->path_scene)
            own->tracer->paths = ty_paths_create(self->path_scene, worker);
        else if (self->stage->media)
            own->tracer->media = ty_media_cursor_create(self->stage->media, worker);
    }
    return own;
}

static void render_area(void *context, size_t number, ty_worker *worker)
{
    job *self = context;
    const easel *own = easel_of(self, worker);
    ty_scrap scrap = {self->areas.items[number], own->pixels, NULL};
    ty_sample_area(own->tracer, scrap.area, own->pixels, &worker->scratch);
    if (self->options->mattes)
        scrap.mattes = ty_sample_mattes(own->tracer, scrap.area, &worker->scratch);
    self->film->take(self->film->context, &scrap, worker);
}

static int end_of_tile(int start, int limit)
{
    return (int)ty_min(start - start % TY_TILE_SIZE + TY_TILE_SIZE, limit);
}

static void add_strips(job *self, ty_rect tile)
{
    int height = self->path_scene ? PATH_STRIP : TY_TILE_SIZE;
    for (int top = tile.top; top < tile.bottom; top += height)
        TY_PUSH(self->arena, self->areas) =
            (ty_rect){tile.left, top, tile.right, (int)ty_min(top + height, tile.bottom)};
}

static void render_tiles(job *self)
{
    const ty_film *film = self->film;
    ty_rect region = self->options->region, tile = {0};
    if (region.right == 0 && region.bottom == 0)
        region = (ty_rect){0, 0, self->options->width, self->options->height};
    for (tile.top = region.top; tile.top < region.bottom; tile.top = tile.bottom) {
        tile.bottom = end_of_tile(tile.top, region.bottom);
        for (tile.left = region.left; tile.left < region.right; tile.left = tile.right) {
            tile.right = end_of_tile(tile.left, region.right);
            if (!film->wants || film->wants(film->context, tile))
                add_strips(self, tile);
        }
    }
    self->easels = TY_NEW_ARRAY(self->arena, easel, self->pool->size);
    self->pool->pass = "trace";
    ty_pool_run(self->pool, self->areas.count, render_area, self);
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

static void report_undefined(const job *self)
{
    ty_place place = self->arena->trap->undefined;
    bool spoiled = false;
    for (size_t i = 0; i < self->pool->size; i++) {
        place = place.source ? place : self->pool->workers[i].trap.undefined;
        spoiled |= self->easels[i].tracer && self->easels[i].tracer->counts.spoiled > 0;
    }
    if (place.source)
        ty_warn(&self->options->log, place,
                "a function here is infinite or not a number (NaN) in places, as after a "
                "division by zero or the root of a negative number; NaN counts as 0");
    else if (spoiled)
        ty_warn(&self->options->log, TY_NOWHERE,
                "some light came out infinite or not a number (NaN); NaN counts as 0");
}

static void light_by_surfaces(const job *self)
{
    ty_stage *stage = self->stage;
    if (stage->scene->settings.radiosity.on)
        stage->radiosity = ty_indirect_solve(self->arena, stage, self->pool, &ty_radiosity);
    if (stage->has_translucency)
        stage->subsurface = ty_indirect_solve(self->arena, stage, self->pool, &ty_subsurface);
    if (stage->scene->settings.photons.on)
        stage->photons = ty_photons_solve(self->arena, stage, self->pool);
}

static void run_passes(void *context)
{
    job *self = context;
    double start = ty_stats_clock();
    self->stage = ty_stage_prepare(self->arena, self->scene, self->options, self->stats);
    add_time(self->stats, "prepare", &start);
    add_count(self->stats, "prepare", "objects", self->stage->world->child_count);
    add_count(self->stats, "prepare", "lights", self->stage->lamp_count);

    self->pool->pass = "resolve";
    self->stage->media = ty_media_prepare(self->arena, self->stage, self->pool);
    if (self->stage->media && self->options->integrator == TY_INTEGRATOR_PATH) {
        self->path_scene = ty_paths_prepare(self->arena, self->stage->media);
    } else if (self->stage->media) {
        self->pool->pass = "diffuse";
        ty_diffuse_solve(self->arena, self->stage->media, self->pool);
        self->stage->skylight = ty_skylight_solve(self->arena, self->stage->media, self->pool);
    }
    light_by_surfaces(self);
    start = ty_stats_clock();
    render_tiles(self);
    add_time(self->stats, "trace", &start);
    add_ray_counts(self);
    report_undefined(self);
}

void ty_render(ty_arena *arena, const ty_scene *scene, const ty_render_options *options,
               const ty_film *film, ty_stats *stats)
{
    job self = {.arena = arena,
                .scene = scene,
                .options = options,
                .film = film,
                .stats = stats,
                .pool = ty_pool_create(arena, options->threads)};
    arena->trap->undefined = TY_NOWHERE;
    bool finished = ty_protect(arena->trap, run_passes, &self);
    ty_pool_free(self.pool);
    if (!finished)
        ty_fail_again(arena->trap);
}
