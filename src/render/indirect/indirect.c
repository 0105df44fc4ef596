#include "render/indirect/indirect.h"

#include "base/digest.h"
#include "render/indirect/record_irradiance.h"
#include "render/march/indirect_media.h"
#include "render/march/marcher.h"
#include "render/surface/lighting.h"

enum { FIRST_PATHS = 32, MOST_PATHS = 2048, MISS_PATHS = 32, FILTER_PASSES = 3 };

/* Record spacings are stated for a picture this wide. They scale with it, so that larger pictures
 * need no more records. */
static const double usual_pixels = 800;

/* A record takes paths until its relative noise is below a limit between these two. Noise shows
 * less in a record that is only a few pixels wide. */
static const double noise_when_wide = 0.02, noise_when_narrow = 0.12;

/* A hit with less weight than this in its pixel gets no record of its own. */
static const float least_weight = 0.12f;

struct ty_indirect {
    const ty_render_scene *scene;
    const ty_marcher *marcher;
    const ty_skylight *skylight;
    const ty_indirect_method *method;
    ty_irradiance_cache cache;
    double fineness, most_paths;
    ty_tracer **tracers; /* For each worker. */
};

static ty_indirect_need need_of(const ty_indirect *self)
{
    if (self->skylight)
        return TY_NEED_SKY_TRANSMITTANCE;
    return self->scene->graph->settings.radiosity.media ? TY_NEED_RADIANCE : TY_NEED_SHADOWS_ONLY;
}

/* A tracer is not reentrant, so each worker follows paths with a second one. */
static ty_tracer *tracer_of(const ty_indirect *self, ty_worker *worker)
{
    ty_tracer **tracer = &self->tracers[worker->index];
    const ty_marcher *marcher = self->marcher;
    if (!*tracer) {
        *tracer = ty_tracer_create(&worker->persistent, self->scene);
        (*tracer)->mode = TY_TRACE_INDIRECT;
        bool usable = marcher && !(marcher->media->multiple_scattering &&
                                   self->scene->options.integrator == TY_INTEGRATOR_PATH);
        ty_march_thread *march_thread = usable ? ty_march_thread_of(marcher, worker) : NULL;
        ty_indirect_media media = {march_thread, .need = need_of(self)};
        if (march_thread)
            (*tracer)->media = ty_indirect_media_hooks(TY_CLONE(&worker->persistent, &media));
        (*tracer)->skylight = ty_skylight_for_tracer(self->skylight, worker);
    }
    return *tracer;
}

static uint64_t hash_of(ty_vec3 point)
{
    ty_digest digest = {0};
    ty_digest_bytes(&digest, &point, sizeof point);
    return digest.halves[1];
}

/* The first two dimensions of Sobol's sequence, which are stratified at every power of two, with
 * random digit scrambling. */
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

static void add_paths(const ty_indirect *self, ty_tracer *tracer, ty_record_request *request,
                      int count, ty_path_accumulator *sum)
{
    uint64_t seed = hash_of(request->leaving.origin);
    ty_interior_stack **spare = tracer->interior_pool.spare;
    request->inside =
        ty_interior_stack_at(&tracer->interior_pool, self->scene->world, request->leaving.origin);
    for (; sum->count < count; sum->count++) {
        ty_uv place = sobol((uint32_t)sum->count, seed);
        ty_rgba before = sum->light;
        tracer->rng.state = ty_mix(seed + (uint64_t)sum->count);
        self->method->follow(tracer, request,
                             ty_diffuse_direction(request->leaving.direction, place.u, place.v),
                             sum);
        double grey = ty_rgba_grey(sum->light - before);
        sum->squares += grey * grey;
    }
    tracer->interior_pool.spare = spare;
}

static double radius_of(const ty_indirect *self, const ty_path_accumulator *sum)
{
    return self->method->reach / self->fineness * sum->count / sum->inverse_distance;
}

/* The standard error of the mean grey value. The exponent is beyond -1/2 because a low-discrepancy
 * sequence converges faster than random points. */
static double noise_of(const ty_path_accumulator *sum)
{
    double count = sum->count, mean = ty_rgba_grey(sum->light) / count;
    return sqrt(ty_max(sum->squares / count - mean * mean, 0)) * pow(count, -0.6);
}

static bool is_enough(const ty_indirect *self, const ty_record_request *request,
                      const ty_path_accumulator *sum)
{
    const double darkest = 0.02, widest = noise_when_narrow / noise_when_wide;
    double noise = noise_of(sum) / (fabsf(ty_rgba_grey(sum->light)) / sum->count + darkest);
    double width = ty_clamp(radius_of(self, sum) / request->record.least, 1, widest);
    return sum->count >= self->most_paths * width / widest ||
           (sum->count >= FIRST_PATHS * width &&
            noise * width * self->fineness <= noise_when_narrow);
}

static ty_record_irradiance irradiance_of(const ty_path_accumulator *sum)
{
    float count = (float)sum->count, noise = (float)noise_of(sum);
    ty_record_irradiance irradiance = {sum->light / count, .count = count,
                                       .variance = noise * noise};
    for (int axis = 0; axis < 3; axis++)
        irradiance.rotational_gradient[axis] = sum->rotational_gradient[axis] / count;
    return irradiance;
}

static double fill(void *context, ty_record_request *request, ty_worker *worker)
{
    const ty_indirect *self = context;
    ty_path_accumulator sum = {0};
    do
        add_paths(self, tracer_of(self, worker), request,
                  sum.count > 0 ? 2 * sum.count : FIRST_PATHS, &sum);
    while (!is_enough(self, request, &sum));
    ty_record_irradiance irradiance = irradiance_of(&sum);
    request->record.light = TY_CLONE(&worker->persistent, &irradiance);
    request->record.normal = request->leaving.direction;
    request->record.flatness = 4;
    return radius_of(self, &sum);
}

/* A small picture is a draft, and gets about as many paths as the scene's `count` asks of
 * POV-Ray. */
static double most_paths(const ty_render_scene *scene, const ty_indirect_method *method)
{
    const double draft_pixels = 320 * 240;
    double size = ty_max((double)scene->options.width * scene->options.height / draft_pixels, 1);
    double hint = ty_max(scene->graph->settings.radiosity.count, 50);
    return ty_min(method->uses_count ? 2 * hint * size : MOST_PATHS, MOST_PATHS) *
           pow(ty_irradiance_cache_fineness(scene->options.tolerance), 3);
}

const ty_indirect *ty_indirect_solve(ty_arena *arena, const ty_render_scene *scene,
                                     const ty_marcher *marcher, const ty_skylight *skylight,
                                     ty_pool *pool, const ty_indirect_method *method)
{
    ty_indirect *self = TY_NEW(arena, ty_indirect);
    *self = (ty_indirect){scene,
                          marcher,
                          skylight,
                          method,
                          .fineness = ty_irradiance_cache_fineness(scene->options.tolerance),
                          .most_paths = most_paths(scene, method),
                          .tracers = TY_NEW_ARRAY(arena, ty_tracer *, pool->size)};
    double even =
        ty_max(scene->options.width, scene->options.height) / usual_pixels / self->fineness;
    double pixel = ty_max(even, 0.75), widest = ty_max(64 * even / pixel, 8);
    ty_cache_record_kind kind = {
        .pass = method->pass,
        .name = "cache records",
        .first_spacing = 32,
        .last_spacing = 2,
        .least = 6,
        .most = widest,
        .wants = method->wants,
        .fill = fill,
        .least_weight = least_weight,
    };
    if (scene->options.integrator != TY_INTEGRATOR_PATH)
        ty_irradiance_cache_populate(&(ty_population){arena, scene, pool, pixel, self}, &kind,
                                     &self->cache);
    for (int i = 0; i < FILTER_PASSES; i++)
        ty_irradiance_cache_filter(arena, pool, &self->cache);
    return self;
}

static int paths_for_miss(const ty_indirect *self, const ty_tracer *tracer,
                          const ty_ray_state *state)
{
    const ty_render_options *options = &self->scene->options;
    if (options->integrator != TY_INTEGRATOR_PATH)
        return (int)ty_clamp(MISS_PATHS * self->fineness * state->weight * tracer->share, 2,
                             4 * MISS_PATHS);
    return !tracer->media.is_stochastic ? options->samples
           : state->path != 0           ? tracer->path_count
                                        : 1;
}

bool ty_indirect_at(const ty_indirect *self, ty_worker *worker, ty_tracer *tracer,
                    const ty_ray_state *state, const ty_surface_interaction *interaction,
                    ty_vec3 normal, ty_rgba *light)
{
    ty_record_request request = ty_record_request_for(interaction);
    if (self->method->wants && !self->method->wants(tracer, &request))
        return false;
    ty_cache_query query = {request.leaving.origin, request.leaving.direction,
                            request.record.owner};
    if (ty_irradiance_cache_interpolate(&self->cache, &query, normal, light))
        return true;
    ty_path_accumulator sum = {0};
    add_paths(self, tracer_of(self, worker), &request, paths_for_miss(self, tracer, state), &sum);
    ty_record_irradiance irradiance = irradiance_of(&sum);
    *light = ty_record_irradiance_tilted(&irradiance, ty_sub(normal, request.leaving.direction));
    return true;
}
