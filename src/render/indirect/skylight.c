#include "render/indirect/skylight.h"

#include "render/indirect/populate.h"
#include "render/indirect/sky_probe.h"

/* At the usual tolerance: the rays of a gauge, of a spot that none reaches, and of one that only
 * lights others. */
enum { GAUGE_RAYS = 128, STRAY_RAYS = 24, SCATTERED_RAYS = 2 };

/* Smaller pictures have stations that are closer in pixels, and larger ones no more of them. */
static const double usual_pixels = 1280;

/* A radius, as a part of the distance to what its light depends on. */
static const double dome_reach = 0.7, gauge_reach = 0.3;

struct ty_skylight {
    ty_irradiance_cache domes, gauges;
    double fineness;
};

typedef struct easel {
    ty_tracer *tracer;
    ty_media_cursor *cursor;
    ty_froxel_column column;
} easel;

typedef struct solver {
    ty_media *media;
    ty_skylight *skylight;
    easel *easels; /* For each worker. */
} solver;

static easel *easel_of(const solver *s, ty_worker *worker)
{
    easel *own = &s->easels[worker->index];
    if (!own->tracer) {
        own->tracer = ty_tracer_create(&worker->persistent, s->media->scene);
        own->cursor = ty_media_cursor_create(s->media, worker);
    }
    return own;
}

static double fill_dome(void *context, ty_record_request *wish, ty_worker *worker)
{
    const solver *s = context;
    easel *own = easel_of(s, worker);
    ty_sky_probe *dome = wish->station.light = TY_NEW(own->tracer->arena, ty_sky_probe);
    ty_sky_probe_fill(dome, own->cursor, &own->column, wish->station.point);
    return ty_sky_probe_distance(dome, wish->leaving.direction) * dome_reach /
           s->skylight->fineness;
}

static double fill_gauge(void *context, ty_record_request *wish, ty_worker *worker)
{
    const solver *s = context;
    double fineness = s->skylight->fineness;
    easel *own = easel_of(s, worker);
    ty_sky_irradiance_record gauging =
        ty_sky_irradiance_estimate(own->tracer, own->cursor, &s->skylight->domes, &wish->leaving,
                                   (int)(GAUGE_RAYS * fineness * fineness));
    wish->station.light = TY_CLONE(&worker->persistent, &gauging);
    wish->station.normal = wish->leaving.direction;
    return gauging.distance * gauge_reach / fineness;
}

static const ty_cache_record_kind domes = {"skylight", "domes", 512,       32, 64,
                                           1e5,        NULL,    fill_dome, 0};
static const ty_cache_record_kind gauges = {"skylight", "gauges", 32,         4, 7,
                                            64,         NULL,     fill_gauge, 0};

const ty_skylight *ty_skylight_solve(ty_arena *arena, ty_media *media, ty_pool *pool)
{
    const ty_render_scene *scene = media->scene;
    if (!media->multiple_scattering || scene->world->child_count == 0)
        return NULL;
    ty_skylight *skylight = TY_NEW(arena, ty_skylight);
    skylight->fineness = ty_irradiance_cache_fineness(scene);
    double pixel =
        ty_max(scene->options.width, scene->options.height) / usual_pixels / skylight->fineness;
    solver s = {media, skylight, TY_NEW_ARRAY(arena, easel, pool->size)};
    ty_population scattering = {arena, scene, pool, ty_max(pixel, 1 / domes.last_spacing), &s};
    ty_irradiance_cache_populate(&scattering, &domes, &skylight->domes);
    if (skylight->domes.list.count == 0)
        return NULL;
    scattering.pixel = ty_max(pixel, 1 / gauges.last_spacing);
    ty_irradiance_cache_populate(&scattering, &gauges, &skylight->gauges);
    return skylight;
}

typedef struct blend {
    ty_vec3 point;
    ty_irradiance sum;
    float weight;
} blend;

static void blend_in(void *context, ty_cache_record *station, float remoteness)
{
    blend *b = context;
    const ty_sky_irradiance_record *gauging = station->light;
    float weight = ty_cache_record_weight(remoteness);
    float gain =
        1 + (float)ty_clamp(ty_dot(gauging->slope, ty_sub(b->point, station->point)), -0.5, 0.5);
    for (int axis = 0; axis < 3; axis++)
        b->sum.along[axis] += gauging->light.along[axis] * (weight * gain);
    b->sum.aureoles_seen += gauging->light.aureoles_seen * weight;
    b->weight += weight;
}

typedef struct lookup {
    const ty_skylight *skylight;
    ty_media_cursor *cursor;
} lookup;

static ty_irradiance irradiance_at(void *context, ty_tracer *tracer,
                                   const ty_surface_interaction *spot)
{
    const lookup *self = context;
    const ty_skylight *skylight = self->skylight;
    ty_ray leaving = ty_interaction_leaving(spot);
    blend b = {.point = leaving.origin};
    ty_irradiance_cache_visit(&skylight->gauges,
                              &(ty_cache_query){leaving.origin, leaving.direction, NULL}, blend_in,
                              &b);
    if (b.weight < 1e-6f)
        return ty_sky_irradiance_estimate(tracer, self->cursor, &skylight->domes, &leaving,
                                          tracer->mode == TY_TRACE_INDIRECT
                                              ? SCATTERED_RAYS
                                              : (int)(STRAY_RAYS * skylight->fineness))
            .light;
    for (int axis = 0; axis < 3; axis++)
        b.sum.along[axis] /= b.weight;
    b.sum.aureoles_seen /= b.weight;
    return b.sum;
}

ty_tracer_skylight ty_skylight_for_tracer(ty_arena *arena, const ty_skylight *skylight,
                                          ty_media_cursor *cursor)
{
    lookup self = {skylight, cursor};
    return (ty_tracer_skylight){skylight ? TY_CLONE(arena, &self) : NULL, irradiance_at};
}
