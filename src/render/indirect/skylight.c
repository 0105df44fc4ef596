#include "render/indirect/skylight.h"

#include "render/indirect/populate.h"
#include "render/multiscatter/glow_light.h"

/* The directions over the whole sphere for a record and for a cache miss, at the default tolerance.
 * A hit of an indirect ray takes a few of the latter at random. */
enum { RECORD_RAYS = 384, MISS_RAYS = 64, INDIRECT_STRIDE = 16 };

/* Glows get this part as many rays. Their light changes over this part of the distance to them. */
static const double glow_rays = 0.25, glow_reach = 0.25;

/* A record whose light comes along fewer than this part of its rays, as through a window, is found
 * again with this many times as many. */
static const double sheltered = 0.1, sheltered_rays = 12;

/* Record spacings are stated for a picture this wide. They scale with it, so that larger pictures
 * need no more records. */
static const double usual_pixels = 1280;

/* A record's radius, as a multiple of the harmonic mean distance to what hides its light. */
static const double record_reach = 0.3;

typedef struct ray_set {
    ty_environment_ray *rays;
    size_t count;
} ray_set;

struct ty_skylight {
    const ty_radiance_cache *cache;
    ty_irradiance_cache records;
    double fineness;
    ray_set for_records, for_sheltered, for_misses;
};

typedef struct estimate {
    ty_irradiance light;
    double distance; /* The harmonic mean, weighted by the light that is hidden. */
    double rays;     /* The number of equal rays that would be as noisy. */
} estimate;

/* What the rays from a point have found so far. All but the first are grey. */
typedef struct gathering {
    ty_walker *walker;
    ty_ray leaving;
    size_t first, stride; /* It takes every `stride`th ray, from `first` on. */
    ty_irradiance light;
    double seen, squares; /* The light; and its square, for each of the environment's rays. */
    double hidden;        /* The light that solids hide, */
    double hiding;        /* and that over their distance. */
} gathering;

/* Returns what it adds to the grey irradiance. */
static double gather(gathering *own, ty_vec3 direction, ty_rgba light)
{
    for (int axis = 0; axis < 3; axis++)
        own->light.along[axis] += light * (float)direction.at[axis];
    double added = ty_rgba_grey(light) * ty_dot(direction, own->leaving.direction);
    own->seen += added;
    return added;
}

static void hide(gathering *own, double lost, double distance)
{
    own->hidden += lost;
    own->hiding += lost / distance;
}

static void gather_environment(gathering *own, const ty_environment *environment, ray_set set)
{
    for (size_t i = own->first; i < set.count; i += own->stride) {
        ty_ray ray = {own->leaving.origin, set.rays[i].direction};
        double cosine = ty_dot(ray.direction, own->leaving.direction);
        if (cosine <= 0)
            continue;
        ty_outlook outlook = ty_outlook_along(own->walker, &ray);
        float share = 4 * set.rays[i].share * (float)own->stride;
        ty_rgba light = ty_environment_radiance(environment, ray.direction, outlook) * share;
        own->squares += pow(gather(own, ray.direction, light), 2);
        if (isinf(outlook.distance))
            continue;
        ty_rgba open =
            ty_environment_radiance(environment, ray.direction, (ty_outlook){INFINITY, 1});
        hide(own, ty_max(ty_rgba_grey(open * share - light), ty_rgba_grey(light)) * cosine,
             outlook.distance);
    }
}

static void gather_glows(gathering *own, size_t count)
{
    ty_walker *walker = own->walker;
    ty_glow_rays rays = ty_glow_rays_from(walker->shared->volumes, own->leaving.origin, count);
    for (size_t i = own->first; i < rays.count; i += own->stride) {
        ty_glow_ray aimed = ty_glow_rays_at(&rays, i);
        ty_ray ray = {own->leaving.origin, aimed.direction};
        double cosine = ty_dot(ray.direction, own->leaving.direction);
        if (!(cosine > 0))
            continue;
        float share = 4 * aimed.share * (float)own->stride;
        ty_rgba open = ty_glow_radiance(walker, rays.glow, &ray, INFINITY) * share, light = open;
        if (ty_rgba_is_black(open))
            continue;
        double distance =
            ty_opaque_distance(walker->shared->scene->world, &walker->flight.probe, &ray, INFINITY);
        if (isfinite(distance)) {
            light = ty_glow_radiance(walker, rays.glow, &ray, distance) * share;
            hide(own, fabsf(ty_rgba_grey(open - light)) * cosine, distance);
        }
        own->hiding += fabs(gather(own, ray.direction, light)) / (glow_reach * aimed.distance);
    }
}

static estimate estimate_at(const ty_skylight *skylight, ty_walker *walker, const ty_ray *leaving,
                            ray_set set, size_t first, size_t stride)
{
    gathering own = {walker, *leaving, first, .stride = stride};
    gather_environment(&own, &skylight->cache->environment, set);
    gather_glows(&own, (size_t)(glow_rays * (double)set.count));

    /* In a room, far more is hidden than could ever come into view. */
    double distance = own.hiding > 0 ? ty_max(own.seen, own.hidden / 2) / own.hiding : INFINITY;
    return (estimate){own.light, distance, own.seen * own.seen / own.squares};
}

static ty_walker *walker_of(const ty_skylight *skylight, ty_worker *worker)
{
    return ty_walker_of(skylight->cache->walkers, skylight->cache->walk_scene, worker);
}

static double fill_record(void *context, ty_record_request *request, ty_worker *worker)
{
    const ty_skylight *skylight = context;
    estimate found = estimate_at(skylight, walker_of(skylight, worker), &request->leaving,
                                 skylight->for_records, 0, 1);
    if (found.rays < sheltered * (double)skylight->for_records.count / 2)
        found = estimate_at(skylight, walker_of(skylight, worker), &request->leaving,
                            skylight->for_sheltered, 0, 1);
    request->record.light = TY_CLONE(&worker->persistent, &found.light);
    request->record.normal = request->leaving.direction;
    return found.distance * record_reach / skylight->fineness;
}

static const ty_cache_record_kind records = {"skylight", "cache records", 32, 4, 7, 64,
                                             NULL,       fill_record,     0};

static ray_set ray_set_of(ty_arena *arena, const ty_environment *environment, double count)
{
    ray_set set = {TY_NEW_ARRAY(arena, ty_environment_ray, (size_t)count), (size_t)count};
    ty_environment_rays(environment, set.rays, set.count);
    return set;
}

static bool is_dark(const ty_environment *environment)
{
    for (int bin = 0; bin < TY_ENVIRONMENT_BINS; bin++)
        if (!ty_rgba_is_black(environment->open[bin] + environment->blocked[bin]))
            return false;
    return true;
}

const ty_skylight *ty_skylight_solve(ty_arena *arena, const ty_radiance_cache *cache, ty_pool *pool)
{
    if (!cache || (is_dark(&cache->environment) && cache->walk_scene->volumes->glows.count == 0))
        return NULL;
    const ty_render_scene *scene = cache->walk_scene->scene;
    double fineness = ty_irradiance_cache_fineness(scene);
    ty_skylight *skylight = TY_NEW(arena, ty_skylight);
    *skylight = (ty_skylight){
        cache, .fineness = fineness,
        ray_set_of(arena, &cache->environment, RECORD_RAYS * fineness * fineness),
        ray_set_of(arena, &cache->environment, RECORD_RAYS * sheltered_rays * fineness * fineness),
        ray_set_of(arena, &cache->environment, MISS_RAYS * fineness)};
    double pixel = ty_max(scene->options.width, scene->options.height) / usual_pixels / fineness;
    ty_population population = {arena, scene, pool, ty_max(pixel, 1 / records.last_spacing),
                                skylight};
    ty_irradiance_cache_populate(&population, &records, &skylight->records);
    return skylight;
}

typedef struct blend {
    ty_irradiance sum;
    float weight;
} blend;

static void blend_in(void *context, ty_cache_record *record, float distance)
{
    blend *b = context;
    const ty_irradiance *light = record->light;
    float weight = ty_cache_record_weight(distance);
    for (int axis = 0; axis < 3; axis++)
        b->sum.along[axis] += light->along[axis] * weight;
    b->weight += weight;
}

typedef struct lookup {
    const ty_skylight *skylight;
    ty_walker *walker;
} lookup;

/* An indirect ray has no place in the picture, and takes the model as it is. */
static ty_irradiance irradiance_at(void *context, ty_tracer *tracer, const ty_ray_state *state,
                                   const ty_surface_interaction *interaction)
{
    const lookup *self = context;
    const ty_skylight *skylight = self->skylight;
    ty_ray leaving = ty_interaction_leaving(interaction);
    bool is_indirect = tracer->mode == TY_TRACE_INDIRECT;
    blend b = {0};
    ty_irradiance_cache_visit(&skylight->records,
                              &(ty_cache_query){leaving.origin, leaving.direction, NULL}, blend_in,
                              &b);
    if (b.weight < 1e-6f) {
        size_t stride = is_indirect ? INDIRECT_STRIDE : 1;
        size_t first = is_indirect ? (size_t)(ty_rng_unit(&tracer->rng) * INDIRECT_STRIDE) : 0;
        b = (blend){
            estimate_at(skylight, self->walker, &leaving, skylight->for_misses, first, stride)
                .light,
            1};
    }
    ty_segment segment = ty_segment_of(tracer, state, interaction->hit);
    ty_rgba ratio = is_indirect ? ty_rgba_all(1)
                                : ty_surface_ratio(skylight->cache, &segment, leaving.direction);
    for (int axis = 0; axis < 3; axis++)
        b.sum.along[axis] *= ratio / b.weight;
    return b.sum;
}

ty_tracer_skylight ty_skylight_for_tracer(const ty_skylight *skylight, ty_worker *worker)
{
    if (!skylight)
        return (ty_tracer_skylight){0};
    lookup self = {skylight, walker_of(skylight, worker)};
    return (ty_tracer_skylight){TY_CLONE(&worker->persistent, &self), irradiance_at};
}
