#include "render/indirect/populate.h"

#include "render/surface/trace.h"

enum { MOST_STRETCH = 12 };

/* The first wave of a round takes one in so many of the requests, and each later one this many
 * times more. */
enum { FIRST_STRIDE = 16, WAVE_GROWTH = 4 };

/* Two points lie on one surface if the angle between their normals has at least the first of these
 * for its cosine, and the line between them rises from it by less than the second for its sine. */
static const double same_facing = 0.9, same_plane = 0.3;

/* The requests of one row of pixels. */
typedef struct ty_record_requests {
    const struct solver *solver;
    TY_LIST(ty_record_request) list;
    const ty_cache_record *cover; /* That of the last point, or NULL. */
    ty_ray last;                  /* It leaves the last point that the camera saw directly. */
    size_t last_request;          /* That point's place in the list, counted from 1; or 0. */
} ty_record_requests;

typedef struct solver {
    ty_population given;
    const ty_cache_record_kind *kind;
    ty_irradiance_cache *cache;
    ty_tracer **tracers; /* For each worker. They have no media. */

    /* The current round. */
    double spacing, offset;
    ty_record_requests *rows;
    TY_LIST(ty_record_request *) requests; /* Of the current wave. */
    bool is_first_wave;
} solver;

double ty_irradiance_cache_fineness(double tolerance)
{
    return ty_clamp(cbrt(TY_DEFAULT_TOLERANCE / tolerance), 0.5, 2);
}

ty_record_request ty_record_request_for(const ty_surface_interaction *interaction)
{
    ty_ray leaving = ty_interaction_leaving(interaction);
    return (ty_record_request){
        .leaving = leaving,
        .beneath = ty_step(ty_negate(leaving.origin), interaction->contact->point, 2),
        .surface = interaction->surface};
}

static const ty_cache_record *cover_of(const solver *s, const ty_record_request *request,
                                       const ty_cache_record *guess)
{
    return ty_irradiance_cache_cover(s->cache,
                                     &(ty_cache_query){request->leaving.origin,
                                                       request->leaving.direction,
                                                       request->record.owner},
                                     guess);
}

static bool share_surface(const ty_ray *a, const ty_ray *b)
{
    ty_vec3 offset = ty_sub(a->origin, b->origin);
    return ty_dot(a->direction, b->direction) > same_facing &&
           fabs(ty_dot(offset, a->direction)) < same_plane * ty_length(offset);
}

/* Compares a point that the camera sees with the one before it in its row. */
static void find_isolation(ty_record_requests *row, ty_record_request *request)
{
    request->is_isolated = !share_surface(&row->last, &request->leaving);
    if (row->last_request > 0)
        row->list.items[row->last_request - 1].is_isolated &= request->is_isolated;
    row->last = request->leaving;
    row->last_request = 0;
}

/* Adds a request to a row, unless a record covers the point already. */
static void request_record(void *context, ty_tracer *tracer, const ty_ray_state *state,
                           const ty_surface_interaction *interaction)
{
    ty_record_requests *row = context;
    const solver *s = row->solver;
    if (fabsf(state->weight) < s->kind->least_weight)
        return;
    ty_record_request request = ty_record_request_for(interaction);
    ty_ray leaving = request.leaving;
    double pixel = s->given.pixel * ty_camera_pixel_size(&tracer->scene->camera, leaving.origin);
    double stretch =
        ty_min(1 / fabs(ty_dot(interaction->normal, interaction->direction)), MOST_STRETCH);
    request.record = (ty_cache_record){leaving.origin, interaction->direction,
                                       .least = s->kind->least * pixel, .stretch = stretch};
    bool has_neighbours = state->level == 1 && s->spacing <= s->kind->least * s->given.pixel;
    if (has_neighbours)
        find_isolation(row, &request);
    if (s->kind->wants && !s->kind->wants(tracer, &request))
        return;
    row->cover = cover_of(s, &request, row->cover);
    if (row->cover)
        return;
    TY_PUSH(tracer->arena, row->list) = request;
    if (has_neighbours)
        row->last_request = row->list.count;
}

static void search_row(void *context, size_t row, ty_worker *worker)
{
    const solver *s = context;
    const ty_render_options *options = &s->given.scene->options;
    ty_tracer **tracer = &s->tracers[worker->index];
    if (!*tracer)
        *tracer = ty_tracer_create(&worker->persistent, s->given.scene);
    (*tracer)->mode = TY_TRACE_UNLIT;
    (*tracer)->observer = (ty_tracer_observer){&s->rows[row], request_record};
    s->rows[row].solver = s;
    double y = ty_min(((double)row + s->offset) * s->spacing, options->height);
    for (int column = 0; column * s->spacing < options->width; column++)
        ty_trace_pinhole(*tracer, ty_min((column + s->offset) * s->spacing, options->width), y);
}

/* The radius stays 0 if the request is dropped. */
static void fill_request(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_cache_record *record = &s->requests.items[number]->record;
    if (!s->is_first_wave && cover_of(s, s->requests.items[number], NULL))
        return;
    double radius = s->kind->fill(s->given.context, s->requests.items[number], worker);
    record->radius =
        ty_clamp(radius, record->least, record->least * s->kind->most / s->kind->least);
}

/* Takes every `stride`th request of the round, but for those that earlier waves have taken. */
static void run_wave(solver *s, size_t rows, size_t stride)
{
    ty_arena *arena = s->given.arena;
    size_t first = s->cache->list.count;
    s->requests.count = 0;
    for (size_t row = 0, number = 0; row < rows; row++)
        for (size_t i = 0; i < s->rows[row].list.count; i++, number++)
            if (number % stride == 0 && (s->is_first_wave || number % (stride * WAVE_GROWTH) != 0))
                TY_PUSH(arena, s->requests) = &s->rows[row].list.items[i];
    ty_pool_run(s->given.pool, s->requests.count, fill_request, s);
    for (size_t i = 0; i < s->requests.count; i++)
        if (s->requests.items[i]->record.radius > 0)
            TY_PUSH(arena, s->cache->list) = s->requests.items[i]->record;
    if (s->cache->list.count == first)
        return;
    ty_irradiance_cache_clamp_neighbours(s->cache, first);
    ty_irradiance_cache_index_new(arena, s->cache);
}

static void run_round(solver *s)
{
    size_t rows = (size_t)ceil(s->given.scene->options.height / s->spacing);
    s->rows = TY_NEW_ARRAY(s->given.arena, ty_record_requests, rows);
    ty_pool_run(s->given.pool, rows, search_row, s);
    s->is_first_wave = true;
    for (size_t stride = s->kind->is_noise_free ? FIRST_STRIDE : 1; stride > 0;
         stride /= WAVE_GROWTH) {
        run_wave(s, rows, stride);
        s->is_first_wave = false;
    }
}

/* The last round is offset by half a step, and fills the gaps that neighbour clamping has left. */
void ty_irradiance_cache_populate(const ty_population *population, const ty_cache_record_kind *kind,
                                  ty_irradiance_cache *cache)
{
    double start = ty_stats_clock();
    solver s = {*population, kind, cache,
                .tracers = TY_NEW_ARRAY(population->arena, ty_tracer *, population->pool->size)};
    population->pool->pass = kind->pass;
    for (int halvings = ilogb(kind->first_spacing / kind->last_spacing); halvings >= -1;
         halvings--) {
        s.spacing = ldexp(kind->last_spacing * population->pixel, halvings > 0 ? halvings : 0);
        s.offset = halvings >= 0 ? 0.5 : 0;
        run_round(&s);
    }
    ty_irradiance_cache_index(population->arena, cache);
    ty_stats *stats = population->scene->stats;
    ty_stats_add(stats, (ty_stat){kind->pass, "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    ty_stats_add(stats,
                 (ty_stat){kind->pass, kind->name, TY_STAT_COUNT, (double)cache->list.count});
}
