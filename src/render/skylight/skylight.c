#include "render/skylight/skylight.h"

#include "render/skylight/dome.h"
#include "render/trace.h"

/* At the usual tolerance: the rays of a gauge, and of a spot that none reaches. */
enum { GAUGE_RAYS = 128, STRAY_RAYS = 24, MOST_STRETCH = 12 };

/* Smaller pictures have stations that are closer in pixels, and larger ones no more of them. */
static const double usual_pixels = 1280;

struct ty_skylight {
    ty_stations domes, gauges;
    double fineness; /* 1 at the usual tolerance. */
};

/* A station that has no light yet. */
typedef struct wish {
    ty_station station;
    ty_ray leaving;
} wish;

/* Of one row of pixels. */
typedef struct ty_wishes {
    const struct solver *solver;
    TY_LIST(wish) list;
} ty_wishes;

typedef struct easel {
    ty_tracer *finder, *tracer; /* Without media, and with. */
    ty_column column;
} easel;

/* One of the two kinds of station. Lengths are in pixels of a picture of the usual size. */
typedef struct kind {
    const char *name;
    double first_spacing, last_spacing;
    double least, most; /* Of a radius. */
    double reach;       /* A radius, as a part of the distance to what its light depends on. */
    double (*fill)(const struct solver *s, easel *own, wish *w); /* Returns that distance. */
} kind;

typedef struct solver {
    ty_arena *arena;
    ty_media *media;
    ty_pool *pool;
    ty_skylight *skylight;
    easel *easels; /* For each worker. */
    double pixel;  /* The usual one, in those of the picture. */

    /* The round in hand. */
    const kind *kind;
    ty_stations *stations;
    double spacing, offset;
    ty_wishes *rows;
    TY_LIST(wish *) wishes;
} solver;

static ty_ray leaving_of(const ty_spot *spot)
{
    ty_vec3 normal = spot->contact->true_normal;
    ty_ray ray = ty_contact_leave(spot->contact,
                                  ty_dot(normal, spot->direction) > 0 ? ty_negate(normal) : normal);
    ray.direction = spot->normal;
    return ray;
}

void ty_skylight_wish(ty_tracer *tracer, const ty_spot *spot)
{
    const solver *s = tracer->wishes->solver;
    ty_ray leaving = leaving_of(spot);
    if (ty_stations_cover(s->stations, leaving.origin, leaving.direction))
        return;
    const ty_view *view = &tracer->stage->view;
    double pixel = s->pixel * ty_view_pixel_size(view, leaving.origin);
    double stretch = ty_min(1 / fabs(ty_dot(spot->normal, spot->direction)), MOST_STRETCH);
    TY_PUSH(tracer->arena, tracer->wishes->list) = (wish){
        {leaving.origin, spot->direction, .least = s->kind->least * pixel, .stretch = stretch},
        leaving};
}

static easel *easel_of(const solver *s, ty_worker *worker)
{
    easel *own = &s->easels[worker->index];
    if (!own->finder) {
        own->finder = ty_tracer_create(&worker->lasting, s->media->stage);
        own->tracer = ty_tracer_create(&worker->lasting, s->media->stage);
        own->tracer->media = ty_media_cursor_create(s->media, worker);
    }
    return own;
}

static double fill_dome(const solver *s, easel *own, wish *w)
{
    (void)s;
    ty_dome *dome = w->station.light = TY_NEW(own->tracer->arena, ty_dome);
    ty_dome_fill(dome, own->tracer->media, &own->column, w->station.point);
    return ty_dome_distance(dome, w->leaving.direction);
}

static double fill_gauge(const solver *s, easel *own, wish *w)
{
    ty_gauging gauging =
        ty_gauge(own->tracer, &s->skylight->domes, &w->leaving,
                 (int)(GAUGE_RAYS * s->skylight->fineness * s->skylight->fineness));
    w->station.light = TY_CLONE(own->tracer->arena, &gauging);
    w->station.normal = w->leaving.direction;
    return gauging.distance;
}

static const kind domes = {"domes", 512, 32, 64, 1e5, 0.7, fill_dome};
static const kind gauges = {"gauges", 32, 4, 7, 64, 0.3, fill_gauge};

static void search_row(void *context, size_t row, ty_worker *worker)
{
    const solver *s = context;
    const ty_render_options *options = &s->media->stage->options;
    ty_tracer *finder = easel_of(s, worker)->finder;
    finder->wishes = &s->rows[row];
    finder->wishes->solver = s;
    double y = ty_min(((double)row + s->offset) * s->spacing, options->height);
    for (int column = 0; column * s->spacing < options->width; column++)
        ty_trace_pinhole(finder, ty_min((column + s->offset) * s->spacing, options->width), y);
}

static void grant_wish(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    wish *w = s->wishes.items[number];
    double radius =
        s->kind->fill(s, easel_of(s, worker), w) * s->kind->reach / s->skylight->fineness;
    w->station.radius =
        ty_clamp(radius, w->station.least, w->station.least * s->kind->most / s->kind->least);
}

static void run_round(solver *s)
{
    size_t rows = (size_t)ceil(s->media->stage->options.height / s->spacing),
           first = s->stations->list.count;
    s->rows = TY_NEW_ARRAY(s->arena, ty_wishes, rows);
    ty_pool_run(s->pool, rows, search_row, s);
    s->wishes.count = 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < s->rows[row].list.count; i++)
            TY_PUSH(s->arena, s->wishes) = &s->rows[row].list.items[i];
    ty_pool_run(s->pool, s->wishes.count, grant_wish, s);
    for (size_t i = 0; i < s->wishes.count; i++)
        TY_PUSH(s->arena, s->stations->list) = s->wishes.items[i]->station;
    ty_stations_narrow(s->stations, first);
    ty_stations_index(s->arena, s->stations);
}

/* The last round fills the gaps that narrowing has left, and looks between the others' pixels. */
static void scatter(solver *s, const kind *of, ty_stations *stations)
{
    s->kind = of;
    s->stations = stations;
    ty_stations_index(s->arena, stations);
    for (int halvings = ilogb(of->first_spacing / of->last_spacing); halvings >= -1; halvings--) {
        s->spacing = ldexp(of->last_spacing * s->pixel, halvings > 0 ? halvings : 0);
        s->offset = halvings >= 0 ? 0.5 : 0;
        run_round(s);
    }
    ty_stats_add(s->media->stage->stats,
                 (ty_stat){"skylight", of->name, TY_STAT_COUNT, (double)stations->list.count});
}

const ty_skylight *ty_skylight_solve(ty_arena *arena, ty_media *media, ty_pool *pool)
{
    const ty_stage *stage = media->stage;
    if (!media->diffuses || stage->world->child_count == 0)
        return NULL;
    double start = ty_stats_clock(), across = ty_max(stage->options.width, stage->options.height);
    ty_skylight *skylight = TY_NEW(arena, ty_skylight);
    skylight->fineness = ty_clamp(cbrt(TY_USUAL_TOLERANCE / stage->options.tolerance), 0.5, 2);
    double pixel = across / usual_pixels / skylight->fineness;
    solver s = {arena,
                media,
                pool,
                skylight,
                TY_NEW_ARRAY(arena, easel, pool->size),
                .pixel = ty_max(pixel, 1 / domes.last_spacing)};
    scatter(&s, &domes, &skylight->domes);
    if (skylight->domes.list.count == 0)
        return NULL;
    s.pixel = ty_max(pixel, 1 / gauges.last_spacing);
    scatter(&s, &gauges, &skylight->gauges);
    ty_stats_add(stage->stats,
                 (ty_stat){"skylight", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    return skylight;
}

typedef struct blend {
    ty_vec3 point;
    ty_irradiance sum;
    float weight;
} blend;

static void blend_in(void *context, ty_station *station, float remoteness)
{
    blend *b = context;
    const ty_gauging *gauging = station->light;
    float weight = ty_station_weight(remoteness);
    float gain =
        1 + (float)ty_clamp(ty_dot(gauging->slope, ty_sub(b->point, station->point)), -0.5, 0.5);
    for (int axis = 0; axis < 3; axis++)
        b->sum.along[axis] += gauging->light.along[axis] * (weight * gain);
    b->sum.aureoles_seen += gauging->light.aureoles_seen * weight;
    b->weight += weight;
}

ty_irradiance ty_skylight_at(ty_tracer *tracer, const ty_spot *spot)
{
    const ty_skylight *skylight = tracer->stage->skylight;
    ty_ray leaving = leaving_of(spot);
    blend b = {.point = leaving.origin};
    ty_stations_visit(&skylight->gauges, leaving.origin, leaving.direction, blend_in, &b);
    if (b.weight < 1e-6f)
        return ty_gauge(tracer, &skylight->domes, &leaving, (int)(STRAY_RAYS * skylight->fineness))
            .light;
    for (int axis = 0; axis < 3; axis++)
        b.sum.along[axis] /= b.weight;
    b.sum.aureoles_seen /= b.weight;
    return b.sum;
}
