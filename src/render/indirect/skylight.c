#include "render/indirect/skylight.h"

#include "render/indirect/block_skylight.h"
#include "render/indirect/populate.h"
#include "render/multiscatter/surface_model.h"

/* The directions over the whole sphere for a record and for a cache miss, at the default tolerance.
 * An isolated record takes the latter, and a hit of an indirect ray one packet of them at random.
 */
enum { RECORD_RAYS = 384, MISS_RAYS = 64 };

/* A record whose light comes along fewer than this part of its rays, as through a window, is found
 * again with this many times as many. */
static const double sheltered = 0.1, sheltered_rays = 12;

/* Record spacings are stated for a picture this wide. They scale with it, so that larger pictures
 * need no more records. */
static const double usual_pixels = 1280;

/* A record's radius, as a multiple of the harmonic mean distance to what hides its light. */
static const double record_reach = 0.3;

typedef struct ray_set {
    ty_environment_packet *packets;
    size_t count;
} ray_set;

struct ty_skylight {
    const ty_radiance_cache *cache;
    const ty_surface_model_kernels *kernels;
    const ty_block_skylight_kernels *block_kernels;
    ty_irradiance_cache records;
    double fineness;
    ray_set for_records, for_sheltered, for_misses;
};

static ty_stream *stream_of(const ty_skylight *skylight, ty_worker *worker)
{
    return ty_walker_of(skylight->cache->walkers, &skylight->cache->walk_scene, worker)->stream;
}

static ty_surface_estimate estimate_with(const ty_skylight *skylight, ty_stream *stream,
                                         const ty_ray *leaving, ray_set set)
{
    return skylight->kernels->estimate(stream,
                                       &(ty_surface_query){*leaving, set.packets, set.count, 0, 1});
}

static double fill_record(void *context, ty_record_request *request, ty_worker *worker)
{
    const ty_skylight *skylight = context;
    ty_stream *stream = stream_of(skylight, worker);
    ty_surface_estimate found =
        estimate_with(skylight, stream, &request->leaving,
                      request->is_isolated ? skylight->for_misses : skylight->for_records);
    if (!request->is_isolated &&
        found.rays < sheltered * (double)(skylight->for_records.count * TY_LANES) / 2)
        found = estimate_with(skylight, stream, &request->leaving, skylight->for_sheltered);
    request->record.light = TY_CLONE(&worker->persistent, &found.light);
    request->record.normal = request->leaving.direction;
    return found.distance * record_reach / skylight->fineness;
}

static const ty_cache_record_kind records = {
    .pass = "skylight",
    .name = "cache records",
    .first_spacing = 32,
    .last_spacing = 4,
    .least = 7,
    .most = 64,
    .fill = fill_record,
    .is_noise_free = true,
};

/* The rays of a packet lie close together. */
static ray_set ray_set_of(ty_arena *arena, const ty_environment *environment, double count)
{
    ray_set set = {.count = ty_packets_for((size_t)count)};
    set.packets = TY_NEW_ARRAY(arena, ty_environment_packet, set.count);
    ty_environment_ray *rays = TY_NEW_ARRAY(arena, ty_environment_ray, set.count * TY_LANES);
    ty_environment_rays(environment, rays, set.count * TY_LANES);
    for (size_t i = 0; i < set.count * TY_LANES; i++) {
        ty_environment_packet *own = &set.packets[i / TY_LANES];
        ty_vec8_set_vector(&own->direction, i % TY_LANES, rays[i].direction);
        ty_vec8_set_color(&own->open, i % TY_LANES,
                          environment->open[rays[i].bin] * (4 * rays[i].share));
        ty_vec8_set_color(&own->blocked, i % TY_LANES,
                          environment->blocked[rays[i].bin] * (4 * rays[i].share));
    }
    return set;
}

static bool is_dark(const ty_environment *environment)
{
    for (int bin = 0; bin < TY_ENVIRONMENT_BINS; bin++)
        if (!ty_rgba_is_black(environment->open[bin] + environment->blocked[bin]))
            return false;
    return true;
}

static void place_records(void *context)
{
    const ty_population *population = context;
    ty_skylight *skylight = population->context;
    ty_irradiance_cache_populate(population, &records, &skylight->records);
}

/* No address is passed, since the records have no owners and their light is passed apart. */
static void exchange_records(void *context, ty_archive *archive)
{
    const ty_population *population = context;
    ty_arena *arena = population->arena;
    ty_irradiance_cache *cache = &((ty_skylight *)population->context)->records;
    size_t count = cache->list.count;
    ty_archive_exchange(archive, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        if (archive->is_reading)
            TY_PUSH(arena, cache->list) = (ty_cache_record){.light = TY_NEW(arena, ty_irradiance)};
        ty_cache_record *record = &cache->list.items[i];
        ty_archive_exchange(archive, record, offsetof(ty_cache_record, owner));
        ty_archive_exchange(archive, record->light, sizeof(ty_irradiance));
    }
    if (archive->is_reading)
        ty_irradiance_cache_index(arena, cache);
}

const ty_skylight *ty_skylight_solve(ty_arena *arena, const ty_radiance_cache *cache, ty_pool *pool)
{
    if (!cache ||
        (is_dark(&cache->environment) && cache->walk_scene.streams->volumes->glows.count == 0))
        return NULL;
    const ty_render_scene *scene = cache->walk_scene.streams->scene;
    double fineness = ty_irradiance_cache_fineness(
        cache->walk_scene.streams->volumes->media->sampling.walk_tolerance);
    ty_skylight *skylight = TY_NEW(arena, ty_skylight);
    *skylight = (ty_skylight){
        cache,
        TY_PICK_KERNELS(ty_surface_model_kernels, scene->options.simd),
        TY_PICK_KERNELS(ty_block_skylight_kernels, scene->options.simd),
        .fineness = fineness,
        ray_set_of(arena, &cache->environment, RECORD_RAYS * fineness * fineness),
        ray_set_of(arena, &cache->environment, RECORD_RAYS * sheltered_rays * fineness * fineness),
        ray_set_of(arena, &cache->environment, MISS_RAYS * fineness)};
    double pixel = ty_max(scene->options.width, scene->options.height) / usual_pixels / fineness;
    ty_population population = {arena, scene, pool, ty_max(pixel, 1 / records.last_spacing),
                                skylight};
    ty_prepass_solve_alone(scene->options.prepass,
                           (ty_prepass_stage){place_records, exchange_records, &population});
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
    ty_stream *stream;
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
    if (b.weight < TY_LEAST_BLEND_WEIGHT) {
        ray_set set = skylight->for_misses;
        ty_surface_query query = {leaving, set.packets, set.count, 0, 1};
        if (is_indirect) {
            query.stride = set.count;
            query.first = (size_t)(ty_rng_unit(&tracer->rng) * (double)set.count);
        }
        b = (blend){skylight->kernels->estimate(self->stream, &query).light, 1};
    }

    ty_segment segment = ty_segment_of(tracer, state, interaction->hit);
    ty_rgba ratio = is_indirect ? ty_rgba_all(1)
                                : skylight->cache->readers->surface_ratio(skylight->cache, &segment,
                                                                          leaving.direction);
    for (int axis = 0; axis < 3; axis++)
        b.sum.along[axis] *= ratio / b.weight;
    return b.sum;
}

static void add_to_block(void *context, const ty_pixel_block *block, ty_block_mask pixels,
                         ty_block_colors *sums)
{
    const lookup *self = context;
    const ty_skylight *skylight = self->skylight;
    ty_block_colors model;
    ty_block_mask missed =
        skylight->block_kernels->blend(&skylight->records, block, pixels, &model);
    TY_EACH_PIXEL (row, lane, missed) {
        ty_ray leaving = {ty_nodes_get(&block->points[row], (int)lane),
                          ty_unit(ty_vec8_vector_at(&block->normals[row], lane))};
        ty_irradiance light =
            estimate_with(skylight, self->stream, &leaving, skylight->for_misses).light;
        ty_vec8_set_color(&model.rows[row], lane, ty_irradiance_on(&light, leaving.direction));
    }
    skylight->cache->readers->add_to_block(skylight->cache, block, pixels, &model, sums);
}

ty_tracer_skylight ty_skylight_for_tracer(const ty_skylight *skylight, ty_worker *worker)
{
    if (!skylight)
        return (ty_tracer_skylight){0};
    lookup self = {skylight, stream_of(skylight, worker)};
    return (ty_tracer_skylight){TY_CLONE(&worker->persistent, &self), irradiance_at, add_to_block};
}
