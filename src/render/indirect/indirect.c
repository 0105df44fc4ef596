#include "render/indirect/indirect.h"

#include "base/digest.h"
#include "render/media/state.h"

enum { FIRST_PATHS = 32, MOST_PATHS = 2048, STRAY_PATHS = 48 };

/* Smaller pictures have stations that are closer in pixels, and larger ones no more of them. */
static const double usual_pixels = 800;

/* A station takes paths until the noise of its neighbourhood is this small a part of its light. The
 * eye forgives more in a station that is few pixels wide. */
static const double noise_when_wide = 0.02, noise_when_narrow = 0.12;

/* A spot that counts less than this in its pixel gets no station of its own. */
static const float least_weight = 0.12f;

struct ty_indirect {
    const ty_stage *stage;
    const ty_indirect_method *method;
    ty_stations stations;
    double fineness;
    ty_tracer **helpers; /* For each worker. */
};

/* A tracer answers one call at a time, so paths are followed by another. */
static ty_tracer *helper_of(const ty_indirect *self, ty_worker *worker)
{
    ty_tracer **helper = &self->helpers[worker->index];
    ty_media *media = self->stage->media;
    if (!*helper) {
        *helper = ty_tracer_create(&worker->lasting, self->stage);
        (*helper)->scattered = true;
        bool usable =
            media && !(media->diffuses && self->stage->options.integrator == TY_INTEGRATOR_PATH);
        (*helper)->media = usable ? ty_media_cursor_create(media, worker) : NULL;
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

static void reap(const ty_indirect *self, ty_tracer *helper, const ty_wish *wish, int count,
                 ty_harvest *harvest)
{
    uint64_t seed = hash_of(wish->leaving.origin);
    for (; harvest->count < count; harvest->count++) {
        ty_uv place = sobol((uint32_t)harvest->count, seed);
        ty_tone before = harvest->light;
        helper->rng.state = ty_mix(seed + (uint64_t)harvest->count);
        self->method->follow(
            helper, wish, ty_diffuse_direction(wish->leaving.direction, place.u, place.v), harvest);
        double grey = ty_tone_grey(harvest->light - before);
        harvest->squares += grey * grey;
    }
}

static double radius_of(const ty_indirect *self, const ty_harvest *harvest)
{
    return self->method->reach / self->fineness * harvest->count / harvest->nearness;
}

/* An even sequence converges faster than the variance of its points says: as count^(-2/3) or so. */
static bool is_smooth(const ty_indirect *self, const ty_wish *wish, const ty_harvest *harvest)
{
    const double darkest = 0.02;
    double count = harvest->count, mean = ty_tone_grey(harvest->light) / count;
    double noise = sqrt(ty_max(harvest->squares / count - mean * mean, 0)) * pow(count, -0.6) /
                   (fabs(mean) + darkest);
    double width = ty_clamp(radius_of(self, harvest) / wish->station.least, 1,
                            noise_when_narrow / noise_when_wide);
    return count >= FIRST_PATHS * width && noise * width * self->fineness <= noise_when_narrow;
}

static double fill(void *context, ty_wish *wish, ty_worker *worker)
{
    const ty_indirect *self = context;
    ty_harvest *harvest = wish->station.light = TY_NEW(&worker->lasting, ty_harvest);
    do
        reap(self, helper_of(self, worker), wish,
             harvest->count > 0 ? 2 * harvest->count : FIRST_PATHS, harvest);
    while (harvest->count <
               MOST_PATHS * self->fineness *
                   ty_min(radius_of(self, harvest) / (8 * wish->station.least) + 0.0625, 1) &&
           !is_smooth(self, wish, harvest));
    wish->station.normal = wish->leaving.direction;
    wish->station.flatness = 4;
    return radius_of(self, harvest);
}

const ty_indirect *ty_indirect_solve(ty_arena *arena, const ty_stage *stage, ty_pool *pool,
                                     const ty_indirect_method *method)
{
    ty_indirect *self = TY_NEW(arena, ty_indirect);
    *self = (ty_indirect){stage, method, .fineness = ty_stations_fineness(stage),
                          .helpers = TY_NEW_ARRAY(arena, ty_tracer *, pool->size)};
    ty_station_kind kind = {method->pass, "stations",    32,   2,           6,
                            64,           method->wants, fill, least_weight};
    double pixel =
        ty_max(stage->options.width, stage->options.height) / usual_pixels / self->fineness;
    if (stage->options.integrator == TY_INTEGRATOR_PATH)
        ty_stations_index(arena, &self->stations);
    else
        ty_stations_scatter(&(ty_scattering){arena, stage, pool, ty_max(pixel, 0.6), self}, &kind,
                            &self->stations);
    return self;
}

typedef struct blend {
    ty_vec3 normal;
    ty_tone sum;
    float weight;
} blend;

static ty_tone light_of(const ty_harvest *harvest, ty_vec3 tilt)
{
    ty_tone light = harvest->light;
    for (int axis = 0; axis < 3; axis++)
        light += harvest->turning[axis] * (float)tilt.at[axis];
    for (int i = 0; i < 3; i++)
        light[i] = harvest->light[i] >= 0 ? fmaxf(light[i], harvest->light[i] / 4) : light[i];
    return light / (float)harvest->count;
}

/* A narrow station knows its place better than a wide one that also reaches it. */
static void blend_in(void *context, ty_station *station, float remoteness)
{
    blend *b = context;
    float weight = ty_station_weight(remoteness) * (float)(station->least / station->radius);
    b->sum += light_of(station->light, ty_sub(b->normal, station->normal)) * weight;
    b->weight += weight;
}

static int stray_paths(const ty_indirect *self, const ty_tracer *tracer, const ty_flight *flight)
{
    const ty_render_options *options = &self->stage->options;
    if (options->integrator != TY_INTEGRATOR_PATH)
        return (int)ty_clamp(STRAY_PATHS * self->fineness * flight->weight * tracer->share, 2,
                             4 * STRAY_PATHS);
    return !tracer->paths ? options->samples : flight->path != 0 ? tracer->path_count : 1;
}

bool ty_indirect_at(const ty_indirect *self, ty_tracer *tracer, const ty_flight *flight,
                    const ty_spot *spot, ty_vec3 normal, ty_tone *light)
{
    ty_wish wish = ty_wish_for(spot);
    if (self->method->wants && !self->method->wants(tracer, &wish))
        return false;
    blend b = {.normal = normal};
    ty_stations_visit(&self->stations,
                      &(ty_asker){wish.leaving.origin, wish.leaving.direction, wish.station.owner},
                      blend_in, &b);
    if (b.weight > 1e-7f) {
        *light = b.sum / b.weight;
        return true;
    }
    ty_harvest harvest = {0};
    reap(self, helper_of(self, tracer->worker), &wish, stray_paths(self, tracer, flight), &harvest);
    *light = light_of(&harvest, ty_sub(normal, wish.leaving.direction));
    return true;
}
