#include "render/indirect/indirect.h"

#include "base/digest.h"
#include "render/indirect/record_irradiance.h"
#include "render/march/state.h"
#include "render/march/tracer_media.h"
#include "render/surface/lighting.h"

enum { FIRST_PATHS = 32, MOST_PATHS = 2048, STRAY_PATHS = 32, POOLINGS = 3 };

/* Smaller pictures have stations that are closer in pixels, and larger ones no more of them. */
static const double usual_pixels = 800;

/* A station takes paths until the noise of its neighbourhood is this small a part of its light. The
 * eye forgives more in a station that is few pixels wide. */
static const double noise_when_wide = 0.02, noise_when_narrow = 0.12;

/* A spot that counts less than this in its pixel gets no station of its own. */
static const float least_weight = 0.12f;

struct ty_indirect {
    const ty_render_scene *scene;
    ty_media *media;
    const ty_skylight *skylight;
    const ty_indirect_method *method;
    ty_irradiance_cache stations;
    double fineness, most_paths;
    ty_tracer **helpers; /* For each worker. */
};

/* A tracer answers one call at a time, so paths are followed by another. */
static ty_tracer *helper_of(const ty_indirect *self, ty_worker *worker)
{
    ty_tracer **helper = &self->helpers[worker->index];
    ty_media *media = self->media;
    if (!*helper) {
        *helper = ty_tracer_create(&worker->persistent, self->scene);
        (*helper)->mode = TY_TRACE_INDIRECT;
        bool usable = media && !(media->multiple_scattering &&
                                 self->scene->options.integrator == TY_INTEGRATOR_PATH);
        ty_media_cursor *cursor = usable ? ty_media_cursor_create(media, worker) : NULL;
        (*helper)->media = ty_marcher_indirect_tracer_media(cursor, self->skylight != NULL);
        (*helper)->skylight = ty_skylight_for_tracer(&worker->persistent, self->skylight, cursor);
    }
    return *helper;
}

static uint64_t hash_of(ty_vec3 point)
{
    ty_digest digest = {0};
    ty_digest_bytes(&digest, &point, sizeof point);
    return digest.halves[1];
}

/* The first two dimensions of Sobol's sequence, which are even at every power of two. */
static ty_uv sobol(uint32_t index, uint64_t scramble)
{
    uint32_t u = (uint32_t)scramble, v = (uint32_t)(scramble >> 32);
    for (uint32_t across = 1u << 31, down = across; index;
         index >>= 1, across >>= 1, down ^= down >> 1) {
        u ^= index & 1 ? across : 0;
        v ^= index & 1 ? down : 0;
    }
    return (ty_uv){u * 0x1p-32, v * 0x1p-32};
}

static void reap(const ty_indirect *self, ty_tracer *helper, ty_record_request *wish, int count,
                 ty_path_accumulator *harvest)
{
    uint64_t seed = hash_of(wish->leaving.origin);
    ty_interior_stack **spare = helper->interior_pool.spare;
    wish->inside =
        ty_interior_stack_at(&helper->interior_pool, self->scene->world, wish->leaving.origin);
    for (; harvest->count < count; harvest->count++) {
        ty_uv place = sobol((uint32_t)harvest->count, seed);
        ty_rgba before = harvest->light;
        helper->rng.state = ty_mix(seed + (uint64_t)harvest->count);
        self->method->follow(
            helper, wish, ty_diffuse_direction(wish->leaving.direction, place.u, place.v), harvest);
        double grey = ty_rgba_grey(harvest->light - before);
        harvest->squares += grey * grey;
    }
    helper->interior_pool.spare = spare;
}

static double radius_of(const ty_indirect *self, const ty_path_accumulator *harvest)
{
    return self->method->reach / self->fineness * harvest->count / harvest->nearness;
}

/* Of the mean grey. An even sequence converges faster than the variance of its points says. */
static double noise_of(const ty_path_accumulator *harvest)
{
    double count = harvest->count, mean = ty_rgba_grey(harvest->light) / count;
    return sqrt(ty_max(harvest->squares / count - mean * mean, 0)) * pow(count, -0.6);
}

static bool is_enough(const ty_indirect *self, const ty_record_request *wish,
                      const ty_path_accumulator *harvest)
{
    const double darkest = 0.02, widest = noise_when_narrow / noise_when_wide;
    double noise =
        noise_of(harvest) / (fabsf(ty_rgba_grey(harvest->light)) / harvest->count + darkest);
    double width = ty_clamp(radius_of(self, harvest) / wish->station.least, 1, widest);
    return harvest->count >= self->most_paths * width / widest ||
           (harvest->count >= FIRST_PATHS * width &&
            noise * width * self->fineness <= noise_when_narrow);
}

static ty_record_irradiance radiance_of(const ty_path_accumulator *harvest)
{
    float count = (float)harvest->count, noise = (float)noise_of(harvest);
    ty_record_irradiance radiance = {harvest->light / count, .count = count,
                                     .variance = noise * noise};
    for (int axis = 0; axis < 3; axis++)
        radiance.turning[axis] = harvest->turning[axis] / count;
    return radiance;
}

static double fill(void *context, ty_record_request *wish, ty_worker *worker)
{
    const ty_indirect *self = context;
    ty_path_accumulator harvest = {0};
    do
        reap(self, helper_of(self, worker), wish,
             harvest.count > 0 ? 2 * harvest.count : FIRST_PATHS, &harvest);
    while (!is_enough(self, wish, &harvest));
    ty_record_irradiance radiance = radiance_of(&harvest);
    wish->station.light = TY_CLONE(&worker->persistent, &radiance);
    wish->station.normal = wish->leaving.direction;
    wish->station.flatness = 4;
    return radius_of(self, &harvest);
}

/* A small picture is a draft, and gets about what the scene's `count` would cost POV-Ray. */
static double most_paths(const ty_render_scene *scene, const ty_indirect_method *method)
{
    const double draft_pixels = 320 * 240;
    double size = ty_max((double)scene->options.width * scene->options.height / draft_pixels, 1);
    double hint = ty_max(scene->graph->settings.radiosity.count, 50);
    return ty_min(method->is_hinted ? 2 * hint * size : MOST_PATHS, MOST_PATHS) *
           pow(ty_irradiance_cache_fineness(scene), 3);
}

const ty_indirect *ty_indirect_solve(ty_arena *arena, const ty_render_scene *scene, ty_media *media,
                                     const ty_skylight *skylight, ty_pool *pool,
                                     const ty_indirect_method *method)
{
    ty_indirect *self = TY_NEW(arena, ty_indirect);
    *self = (ty_indirect){scene,
                          media,
                          skylight,
                          method,
                          .fineness = ty_irradiance_cache_fineness(scene),
                          .most_paths = most_paths(scene, method),
                          .helpers = TY_NEW_ARRAY(arena, ty_tracer *, pool->size)};
    double even =
        ty_max(scene->options.width, scene->options.height) / usual_pixels / self->fineness;
    double pixel = ty_max(even, 0.75), widest = ty_max(64 * even / pixel, 8);
    ty_cache_record_kind kind = {method->pass, "stations",    32,   2,           6,
                                 widest,       method->wants, fill, least_weight};
    if (scene->options.integrator == TY_INTEGRATOR_PATH)
        ty_irradiance_cache_index(arena, &self->stations);
    else
        ty_irradiance_cache_populate(&(ty_population){arena, scene, pool, pixel, self}, &kind,
                                     &self->stations);
    for (int i = 0; i < POOLINGS; i++)
        ty_irradiance_cache_filter(arena, pool, &self->stations);
    return self;
}

static int stray_paths(const ty_indirect *self, const ty_tracer *tracer, const ty_ray_state *state)
{
    const ty_render_options *options = &self->scene->options;
    if (options->integrator != TY_INTEGRATOR_PATH)
        return (int)ty_clamp(STRAY_PATHS * self->fineness * state->weight * tracer->share, 2,
                             4 * STRAY_PATHS);
    return !tracer->media.is_stochastic ? options->samples
           : state->path != 0           ? tracer->path_count
                                        : 1;
}

bool ty_indirect_at(const ty_indirect *self, ty_worker *worker, ty_tracer *tracer,
                    const ty_ray_state *state, const ty_surface_interaction *spot, ty_vec3 normal,
                    ty_rgba *light)
{
    ty_record_request wish = ty_record_request_for(spot);
    if (self->method->wants && !self->method->wants(tracer, &wish))
        return false;
    ty_cache_query asker = {wish.leaving.origin, wish.leaving.direction, wish.station.owner};
    if (ty_irradiance_cache_interpolate(&self->stations, &asker, normal, light))
        return true;
    ty_path_accumulator harvest = {0};
    reap(self, helper_of(self, worker), &wish, stray_paths(self, tracer, state), &harvest);
    ty_record_irradiance radiance = radiance_of(&harvest);
    *light = ty_record_irradiance_tilted(&radiance, ty_sub(normal, wish.leaving.direction));
    return true;
}
