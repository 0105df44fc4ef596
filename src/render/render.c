#include "render/render.h"

#include "render/march/sunlight.h"
#include "render/multiscatter/multiscatter.h"
#include "render/path/pixel.h"
#include "render/renderer.h"
#include "render/scene/prepare.h"

/* Path tracing is slow, so its tiles are shared among the threads in strips of this many rows. */
enum { PATH_STRIP = 4 };

/* A thread takes up to so many neighbouring areas at a time, since they need the same nodes and
 * shadows. Runs shorten towards the end, so that each thread has this many turns left. */
enum { LONGEST_RUN = 12, FEWEST_TURNS = 4 };

typedef struct job {
    ty_arena *arena;
    const ty_scene *graph;
    const ty_render_options *options;
    const ty_film *film;
    ty_stats *stats;
    ty_pool *pool;
    ty_renderer main;
    ty_renderer lights[TY_LIGHT_LAYER_COUNT]; /* Of the layers that are lit, if several are. */

    TY_LIST(ty_rect) areas; /* The tiles or strips to render. */
    TY_LIST(size_t) runs;   /* The first area of each, and then their count. */
    atomic_bool *taken;     /* By area. */
    atomic_size_t runs_begun;
} job;

/* One area of the picture, in the hands of one worker. */
typedef struct task {
    const job *job;
    ty_rect area;
    ty_worker *worker;
    ty_sampling_decisions *decisions; /* The picture's, which its layers follow. May be NULL. */
} task;

static void sample_picture(void *context, ty_pixel *pixels)
{
    const task *at = context;
    ty_renderer_sample(&at->job->main, at->worker, at->area, at->decisions, pixels);
}

static void sample_light(void *context, ty_light_layer layer, ty_pixel *pixels)
{
    const task *at = context;
    ty_renderer_sample(&at->job->lights[layer], at->worker, at->area, at->decisions, pixels);
}

static void render_area(const job *self, size_t number, ty_worker *worker)
{
    ty_renderer_thread *own = ty_renderer_thread_of(&self->main, worker);
    own->decisions.made.count = 0;
    task at = {self, self->areas.items[number], worker,
               self->options->layers ? &own->decisions : NULL};
    ty_pixel pixels[TY_TILE_SIZE * TY_TILE_SIZE];
    sample_picture(&at, pixels);
    ty_film_tile tile = {at.area, pixels, NULL};
    if (self->options->aovs) {
        ty_layer_sampler sampler = {own->tracer, own->layers, &at, sample_picture, sample_light};
        tile.layers = ty_sample_layers(&sampler, &tile, &worker->scratch);
    }
    self->film->take(self->film->context, &tile, worker);
}

static void render_unless_taken(const job *self, size_t number, ty_worker *worker)
{
    if (self->taken[number] || atomic_exchange(&self->taken[number], true))
        return;
    ty_check_cancel(&worker->errors);
    render_area(self, number, worker);
    ty_arena_rewind(&worker->scratch, (ty_arena_mark){0});
}

/* A thread that would find no further run helps with those of the others, from their ends. */
static void render_run(void *context, size_t run, ty_worker *worker)
{
    job *self = context;
    self->runs_begun++;
    for (size_t i = self->runs.items[run]; i < self->runs.items[run + 1]; i++)
        render_unless_taken(self, i, worker);
    if (self->runs_begun < self->runs.count - 1)
        return;
    for (size_t i = self->areas.count; i > 0; i--)
        render_unless_taken(self, i - 1, worker);
}

static int end_of_tile(int start, int limit)
{
    return (int)ty_min(start - start % TY_TILE_SIZE + TY_TILE_SIZE, limit);
}

static void add_strips(job *self, ty_rect tile)
{
    int height = self->main.path_scene ? PATH_STRIP : TY_TILE_SIZE;
    for (int top = tile.top; top < tile.bottom; top += height)
        TY_PUSH(self->arena, self->areas) =
            (ty_rect){tile.left, top, tile.right, (int)ty_min(top + height, tile.bottom)};
}

/* The tiles of a band are listed column by column. */
static void add_band(job *self, ty_rect band)
{
    const ty_film *film = self->film;
    ty_rect tile = {0};
    for (tile.left = band.left; tile.left < band.right; tile.left = tile.right) {
        tile.right = end_of_tile(tile.left, band.right);
        for (tile.top = band.top; tile.top < band.bottom; tile.top = tile.bottom) {
            tile.bottom = end_of_tile(tile.top, band.bottom);
            if (!film->wants || film->wants(film->context, tile))
                add_strips(self, tile);
        }
    }
}

/* A band is two tiles high, which is as much as a thread's screen cache holds. */
static void list_areas(job *self)
{
    ty_rect region = self->options->region;
    if (region.right == 0 && region.bottom == 0)
        region = (ty_rect){0, 0, self->options->width, self->options->height};
    for (ty_rect band = region; band.top < region.bottom; band.top = band.bottom) {
        band.bottom = end_of_tile(end_of_tile(band.top, region.bottom), region.bottom);
        add_band(self, band);
    }
}

static void list_runs(job *self)
{
    size_t count = self->areas.count, turns = FEWEST_TURNS * self->pool->size;
    for (size_t first = 0; first < count;
         first += ty_fewer(ty_parts_for(count - first, turns), LONGEST_RUN))
        TY_PUSH(self->arena, self->runs) = first;
    TY_PUSH(self->arena, self->runs) = count;
    self->taken = TY_NEW_ARRAY(self->arena, atomic_bool, count);
}

static void add_count(ty_stats *stats, const char *pass, const char *name, uint64_t count)
{
    ty_stats_add(stats, (ty_stat){pass, name, TY_STAT_COUNT, (double)count});
}

/* Adds the time since `*start` to a pass, and sets `*start` to now. */
static void add_time(ty_stats *stats, const char *pass, double *start)
{
    double now = ty_stats_clock();
    ty_stats_add(stats, (ty_stat){pass, "time", TY_STAT_SECONDS, now - *start});
    *start = now;
}

static void add_ray_counts(const job *self)
{
    for (size_t i = 0; i < self->pool->size; i++) {
        const ty_renderer_thread *own = &self->main.threads[i];
        const ty_tracer *tracer = own->tracer;
        if (!tracer)
            continue;
        add_count(self->stats, "trace", "camera rays", tracer->counts.samples);
        add_count(self->stats, "trace", "rays", tracer->counts.rays);
        add_count(self->stats, "trace", "shadow rays", tracer->counts.shadow_rays);
        if (own->marched)
            ty_camera_media_report(own->marched, self->stats);
        if (own->paths)
            ty_paths_report(own->paths, self->stats);
    }
}

static void report_undefined(const job *self)
{
    ty_place place = self->arena->errors->undefined;
    bool non_finite = false;
    for (size_t i = 0; i < self->pool->size; i++) {
        place = place.source ? place : self->pool->workers[i].errors.undefined;
        non_finite |=
            self->main.threads[i].tracer && self->main.threads[i].tracer->counts.non_finite > 0;
    }
    if (place.source)
        ty_warn(&self->options->log, place,
                "a function here is infinite or not a number (NaN) in places, as after a "
                "division by zero or the root of a negative number; NaN counts as 0");
    else if (non_finite)
        ty_warn(&self->options->log, TY_NOWHERE,
                "some light came out infinite or not a number (NaN); NaN counts as 0");
}

/* Each kind of light gets a scene of its own. Its warnings and statistics are dropped, since they
 * would repeat the picture's. */
static void add_light_layers(job *self)
{
    double start = ty_stats_clock();
    ty_render_options options = *self->options;
    options.aovs = false;
    options.layers = NULL;
    options.key_frame = (ty_key_frame_link){0};
    options.log = (ty_log){0};
    ty_stats *stats = TY_CLONE(self->arena, &(ty_stats){.arena = self->arena});
    for (int layer = 0; layer < TY_LIGHT_LAYER_COUNT; layer++) {
        if (!(self->main.scene->lit_layers >> layer & 1))
            continue;
        ty_renderer *own = &self->lights[layer];
        options.unlit = ~(1u << layer);
        own->scene = ty_render_scene_prepare(self->arena, self->graph, &options, stats);
        ty_renderer_prepare(own, self->arena, self->pool);
        ty_renderer_solve_media(own, self->arena, self->pool);
    }
    add_time(self->stats, "layers", &start);
}

/* All multiple scattering comes first, since other shards may be waiting for it. */
static void solve(job *self)
{
    ty_renderer_solve_media(&self->main, self->arena, self->pool);
    bool has_layers = self->options->layers && ty_has_several_lit_layers(self->main.scene);
    if (has_layers)
        add_light_layers(self);
    ty_prepass_close(self->options->prepass);
    ty_renderer_solve_surfaces(&self->main, self->arena, self->pool);
    double start = ty_stats_clock();
    for (int layer = 0; layer < TY_LIGHT_LAYER_COUNT; layer++)
        if (self->lights[layer].scene)
            ty_renderer_solve_surfaces(&self->lights[layer], self->arena, self->pool);
    if (has_layers)
        add_time(self->stats, "layers", &start);
}

static void measure_sun(void *context, size_t number, ty_worker *worker)
{
    (void)number;
    const job *self = context;
    *self->film->sun = ty_sunlight_measure(self->main.scene, self->main.marcher, worker);
}

static void run_passes(void *context)
{
    job *self = context;
    double start = ty_stats_clock();
    const ty_render_scene *scene = self->main.scene =
        ty_render_scene_prepare(self->arena, self->graph, self->options, self->stats);
    add_time(self->stats, "prepare", &start);
    add_count(self->stats, "prepare", "objects", scene->world->child_count);
    add_count(self->stats, "prepare", "lights", scene->light_count);

    ty_renderer_prepare(&self->main, self->arena, self->pool);
    self->pool->pass = NULL;
    if (self->film->sun)
        ty_pool_run(self->pool, 1, measure_sun, self);
    list_areas(self);
    if (self->areas.count == 0)
        return;
    solve(self);

    start = ty_stats_clock();
    self->pool->pass = "trace";
    list_runs(self);
    ty_pool_run(self->pool, self->runs.count - 1, render_run, self);
    add_time(self->stats, "trace", &start);
    add_ray_counts(self);
    report_undefined(self);
}

void ty_render(ty_arena *arena, const ty_scene *graph, const ty_render_options *options,
               const ty_film *film, ty_stats *stats)
{
    job self = {.arena = arena,
                .graph = graph,
                .options = options,
                .film = film,
                .stats = stats,
                .pool = ty_pool_create(arena, options->threads)};
    arena->errors->undefined = TY_NOWHERE;
    ty_pool_use(self.pool, run_passes, &self);
}

static void prepare_key(void *context)
{
    job *self = context;
    self->main.scene =
        ty_render_scene_prepare(self->arena, self->graph, self->options, self->stats);
    ty_renderer_prepare(&self->main, self->arena, self->pool);
}

static void solve_key(void *context)
{
    job *self = context;
    prepare_key(self);
    self->pool->pass = "multiscatter";
    if (self->main.marcher)
        ty_multiscatter_solve(self->arena, self->main.marcher, self->pool);
}

static void run_key(ty_arena *arena, const ty_scene *graph, const ty_render_options *options,
                    void (*body)(void *context))
{
    job self = {.arena = arena,
                .graph = graph,
                .options = options,
                .stats = &(ty_stats){.arena = arena},
                .pool = ty_pool_create(arena, options->threads)};
    ty_pool_use(self.pool, body, &self);
}

void ty_render_key_shadows(ty_arena *arena, const ty_scene *graph, const ty_render_options *options)
{
    run_key(arena, graph, options, prepare_key);
}

void ty_render_key_walks(ty_arena *arena, const ty_scene *graph, const ty_render_options *options)
{
    run_key(arena, graph, options, solve_key);
}
