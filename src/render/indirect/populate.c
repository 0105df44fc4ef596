#include "render/indirect/populate.h"

#include "render/surface/trace.h"

enum { MOST_STRETCH = 12 };

/* Of one row of pixels. */
typedef struct ty_record_requests {
    const struct solver *solver;
    TY_LIST(ty_record_request) list;
} ty_record_requests;

typedef struct solver {
    ty_population given;
    const ty_cache_record_kind *kind;
    ty_irradiance_cache *stations;
    ty_tracer **finders; /* For each worker. They have no media. */

    /* The round in hand. */
    double spacing, offset;
    ty_record_requests *rows;
    TY_LIST(ty_record_request *) wishes;
} solver;

double ty_irradiance_cache_fineness(const ty_render_scene *scene)
{
    return ty_clamp(cbrt(TY_DEFAULT_TOLERANCE / scene->options.tolerance), 0.5, 2);
}

ty_record_request ty_record_request_for(const ty_surface_interaction *spot)
{
    ty_ray leaving = ty_interaction_leaving(spot);
    return (ty_record_request){.leaving = leaving,
                               .beneath =
                                   ty_step(ty_negate(leaving.origin), spot->contact->point, 2),
                               .surface = spot->surface};
}

/* Adds a request to a row, unless a record covers the point already. */
static void request_record(void *context, ty_tracer *tracer, const ty_ray_state *state,
                           const ty_surface_interaction *spot)
{
    ty_record_requests *row = context;
    const solver *s = row->solver;
    if (fabsf(state->weight) < s->kind->least_weight)
        return;
    ty_record_request wish = ty_record_request_for(spot);
    ty_ray leaving = wish.leaving;
    double pixel = s->given.pixel * ty_camera_pixel_size(&tracer->scene->camera, leaving.origin);
    double stretch = ty_min(1 / fabs(ty_dot(spot->normal, spot->direction)), MOST_STRETCH);
    wish.station = (ty_cache_record){leaving.origin, spot->direction,
                                     .least = s->kind->least * pixel, .stretch = stretch};
    if ((!s->kind->wants || s->kind->wants(tracer, &wish)) &&
        !ty_irradiance_cache_cover(
            s->stations, &(ty_cache_query){leaving.origin, leaving.direction, wish.station.owner}))
        TY_PUSH(tracer->arena, row->list) = wish;
}

static void search_row(void *context, size_t row, ty_worker *worker)
{
    const solver *s = context;
    const ty_render_options *options = &s->given.scene->options;
    ty_tracer **finder = &s->finders[worker->index];
    if (!*finder)
        *finder = ty_tracer_create(&worker->persistent, s->given.scene);
    (*finder)->mode = TY_TRACE_UNLIT;
    (*finder)->observer = (ty_tracer_observer){&s->rows[row], request_record};
    s->rows[row].solver = s;
    double y = ty_min(((double)row + s->offset) * s->spacing, options->height);
    for (int column = 0; column * s->spacing < options->width; column++)
        ty_trace_pinhole(*finder, ty_min((column + s->offset) * s->spacing, options->width), y);
}

static void grant_wish(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_cache_record *station = &s->wishes.items[number]->station;
    double radius = s->kind->fill(s->given.context, s->wishes.items[number], worker);
    station->radius =
        ty_clamp(radius, station->least, station->least * s->kind->most / s->kind->least);
}

static void run_round(solver *s)
{
    ty_arena *arena = s->given.arena;
    size_t rows = (size_t)ceil(s->given.scene->options.height / s->spacing),
           first = s->stations->list.count;
    s->rows = TY_NEW_ARRAY(arena, ty_record_requests, rows);
    ty_pool_run(s->given.pool, rows, search_row, s);
    s->wishes.count = 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < s->rows[row].list.count; i++)
            TY_PUSH(arena, s->wishes) = &s->rows[row].list.items[i];
    ty_pool_run(s->given.pool, s->wishes.count, grant_wish, s);
    for (size_t i = 0; i < s->wishes.count; i++)
        TY_PUSH(arena, s->stations->list) = s->wishes.items[i]->station;
    ty_irradiance_cache_clamp_neighbours(s->stations, first);
    ty_irradiance_cache_index(arena, s->stations);
}

/* The last round fills the gaps that narrowing has left, and looks between the others' pixels. */
void ty_irradiance_cache_populate(const ty_population *scattering, const ty_cache_record_kind *kind,
                                  ty_irradiance_cache *stations)
{
    double start = ty_stats_clock();
    solver s = {*scattering, kind, stations,
                .finders = TY_NEW_ARRAY(scattering->arena, ty_tracer *, scattering->pool->size)};
    scattering->pool->pass = kind->pass;
    ty_irradiance_cache_index(scattering->arena, stations);
    for (int halvings = ilogb(kind->first_spacing / kind->last_spacing); halvings >= -1;
         halvings--) {
        s.spacing = ldexp(kind->last_spacing * scattering->pixel, halvings > 0 ? halvings : 0);
        s.offset = halvings >= 0 ? 0.5 : 0;
        run_round(&s);
    }
    ty_stats *stats = scattering->scene->stats;
    ty_stats_add(stats, (ty_stat){kind->pass, "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    ty_stats_add(stats,
                 (ty_stat){kind->pass, kind->name, TY_STAT_COUNT, (double)stations->list.count});
}
