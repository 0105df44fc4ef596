#include "render/indirect/skylight.h"

#include "render/indirect/populate.h"
#include "render/indirect/sky_probe.h"

/* The rays for a record, for a cache miss and for a hit of an indirect ray, at the default
 * tolerance. */
enum { RECORD_RAYS = 128, MISS_RAYS = 24, INDIRECT_RAYS = 2 };

/* Record spacings are stated for a picture this wide. They scale with it, so that larger pictures
 * need no more records. */
static const double usual_pixels = 1280;

/* A record's radius, as a multiple of the harmonic mean distance. */
static const double probe_reach = 0.7, record_reach = 0.3;

struct ty_skylight {
    ty_irradiance_cache probes, records;
    double fineness;
};

typedef struct thread_state {
    ty_tracer *tracer;
    ty_march_thread *march_thread;
    ty_froxel_column column;
} thread_state;

typedef struct solver {
    const ty_marcher *marcher;
    ty_skylight *skylight;
    thread_state *thread_states; /* For each worker. */
} solver;

static thread_state *thread_state_of(const solver *s, ty_worker *worker)
{
    thread_state *own = &s->thread_states[worker->index];
    if (!own->tracer) {
        own->tracer = ty_tracer_create(&worker->persistent, s->marcher->scene);
        own->march_thread = ty_march_thread_of(s->marcher, worker);
    }
    return own;
}

static double fill_probe(void *context, ty_record_request *request, ty_worker *worker)
{
    const solver *s = context;
    thread_state *own = thread_state_of(s, worker);
    ty_sky_probe *probe = request->record.light = TY_NEW(own->tracer->arena, ty_sky_probe);
    ty_sky_probe_fill(probe, own->march_thread, &own->column, request->record.point);
    return ty_sky_probe_distance(probe, request->leaving.direction) * probe_reach /
           s->skylight->fineness;
}

static double fill_record(void *context, ty_record_request *request, ty_worker *worker)
{
    const solver *s = context;
    double fineness = s->skylight->fineness;
    thread_state *own = thread_state_of(s, worker);
    ty_sky_irradiance_record estimate =
        ty_sky_irradiance_estimate(own->tracer, own->march_thread, &s->skylight->probes,
                                   &request->leaving, (int)(RECORD_RAYS * fineness * fineness));
    request->record.light = TY_CLONE(&worker->persistent, &estimate);
    request->record.normal = request->leaving.direction;
    return estimate.distance * record_reach / fineness;
}

static const ty_cache_record_kind probes = {"skylight", "sky probes", 512,        32, 64,
                                            1e5,        NULL,         fill_probe, 0};
static const ty_cache_record_kind records = {"skylight", "cache records", 32, 4, 7, 64,
                                             NULL,       fill_record,     0};

const ty_skylight *ty_skylight_solve(ty_arena *arena, const ty_marcher *marcher, ty_pool *pool)
{
    const ty_render_scene *scene = marcher->scene;
    if (!marcher->media->multiple_scattering || scene->world->child_count == 0)
        return NULL;
    ty_skylight *skylight = TY_NEW(arena, ty_skylight);
    skylight->fineness = ty_irradiance_cache_fineness(scene);
    double pixel =
        ty_max(scene->options.width, scene->options.height) / usual_pixels / skylight->fineness;
    solver s = {marcher, skylight, TY_NEW_ARRAY(arena, thread_state, pool->size)};
    ty_population population = {arena, scene, pool, ty_max(pixel, 1 / probes.last_spacing), &s};
    ty_irradiance_cache_populate(&population, &probes, &skylight->probes);
    if (skylight->probes.list.count == 0)
        return NULL;
    population.pixel = ty_max(pixel, 1 / records.last_spacing);
    ty_irradiance_cache_populate(&population, &records, &skylight->records);
    return skylight;
}

typedef struct blend {
    ty_vec3 point;
    ty_irradiance sum;
    float weight;
} blend;

static void blend_in(void *context, ty_cache_record *record, float distance)
{
    blend *b = context;
    const ty_sky_irradiance_record *estimate = record->light;
    float weight = ty_cache_record_weight(distance);
    float gain =
        1 + (float)ty_clamp(ty_dot(estimate->slope, ty_sub(b->point, record->point)), -0.5, 0.5);
    for (int axis = 0; axis < 3; axis++)
        b->sum.along[axis] += estimate->light.along[axis] * (weight * gain);
    b->sum.aureole_visibility += estimate->light.aureole_visibility * weight;
    b->weight += weight;
}

typedef struct lookup {
    const ty_skylight *skylight;
    ty_march_thread *march_thread;
} lookup;

static ty_irradiance irradiance_at(void *context, ty_tracer *tracer,
                                   const ty_surface_interaction *interaction)
{
    const lookup *self = context;
    const ty_skylight *skylight = self->skylight;
    ty_ray leaving = ty_interaction_leaving(interaction);
    blend b = {.point = leaving.origin};
    ty_irradiance_cache_visit(&skylight->records,
                              &(ty_cache_query){leaving.origin, leaving.direction, NULL}, blend_in,
                              &b);
    if (b.weight < 1e-6f)
        return ty_sky_irradiance_estimate(tracer, self->march_thread, &skylight->probes, &leaving,
                                          tracer->mode == TY_TRACE_INDIRECT
                                              ? INDIRECT_RAYS
                                              : (int)(MISS_RAYS * skylight->fineness))
            .light;
    for (int axis = 0; axis < 3; axis++)
        b.sum.along[axis] /= b.weight;
    b.sum.aureole_visibility /= b.weight;
    return b.sum;
}

ty_tracer_skylight ty_skylight_for_tracer(ty_arena *arena, const ty_skylight *skylight,
                                          ty_march_thread *march_thread)
{
    lookup self = {skylight, march_thread};
    return (ty_tracer_skylight){skylight ? TY_CLONE(arena, &self) : NULL, irradiance_at};
}
