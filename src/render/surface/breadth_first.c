#include "render/surface/breadth_first.h"

#include "base/monitor.h"
#include "geometry/stream/cast_stream.h"
#include "render/surface/pigment_batch.h"
#include "render/surface/segment_shading.h"
#include "render/surface/shadow_ray.h"
#include "render/surface/trace.h"

/* So many samples are traced together, and so many of their rays are cast and shaded at a time. */
enum { MOST_SAMPLES = 1024, MOST_RAYS = TY_MOST_BATCHED_PIGMENTS };

/* Rays of higher trace levels are too scattered to fill a batch of one pigment. */
enum { LAST_BATCHED_LEVEL = 4 };

/* A sample queues at most so many secondary rays, and its shadow rays to so many of the lights. The
 * rest are followed at once, which bounds the memory. */
enum { MOST_QUEUED = 64, QUEUED_LIGHTS = 64 };

typedef struct sample {
    ty_rgba radiance;
    ty_uv place;
    ty_rng rng;
    int queued;
} sample;

typedef struct queued_ray {
    ty_ray_state state;
    ty_rgba throughput;
    sample *sample;
} queued_ray;

typedef struct ray_queue {
    TY_LIST(queued_ray) rays;
    TY_LIST(ty_cast) casts;
} ray_queue;

/* Rays of trace level 1 see only the tracer's `in_view`. */
enum { FROM_CAMERA, FROM_SURFACES, RAY_KINDS };

typedef struct queued_shadow {
    ty_rgba light; /* What it adds to the sample if no surface or fog is in the way. */
    const ty_interior_stack *inside;
    sample *sample;
} queued_shadow;

typedef struct shadow_queue {
    TY_LIST(queued_shadow) shadows;
    TY_LIST(ty_cast) casts;
} shadow_queue;

typedef struct ty_ray_queues {
    ty_tracer *tracer;
    const ty_cast_kernels *kernels;
    sample samples[MOST_SAMPLES];
    ray_queue generations[2][RAY_KINDS];
    ray_queue *next; /* The generation that is being filled. */
    shadow_queue to_lights[QUEUED_LIGHTS];

    /* Of the ray that is being shaded. */
    sample *sample;
    ty_composite sum;
} queues;

static inline void queue_ray(queues *self, const ty_ray_state *state, ty_rgba throughput)
{
    ty_arena *arena = self->tracer->arena;
    ray_queue *queue = &self->next[state->level == 1 ? FROM_CAMERA : FROM_SURFACES];
    queued_ray *own = &TY_PUSH(arena, queue->rays);
    own->state = *state, own->throughput = throughput, own->sample = self->sample;
    ty_cast *cast = &TY_PUSH(arena, queue->casts);
    ty_cast_set(cast, self->tracer, state);
}

static void queue_shadow(void *context, const ty_shadow_query *query, ty_rgba reflected)
{
    queues *self = context;
    ty_tracer *tracer = self->tracer;
    ptrdiff_t light = query->light - tracer->scene->lights;
    reflected *= self->sum.throughput;
    if (light >= QUEUED_LIGHTS || !ty_shadow_is_one_cast(query)) {
        self->sample->radiance += reflected * ty_light_transmittance(tracer, query);
        return;
    }
    reflected *= ty_light_through_media(tracer, query);
    shadow_queue *queue = &self->to_lights[light];
    TY_PUSH(tracer->arena, queue->shadows) =
        (queued_shadow){reflected, query->inside, self->sample};
    TY_PUSH(tracer->arena, queue->casts) = ty_shadow_cast(query->contact, &query->to_light);
}

/* Takes the secondary rays above `first` off the tracer's stack. One that is raised to a power must
 * be known as a whole, so it cannot wait. */
static void queue_secondaries(queues *self, size_t first)
{
    ty_tracer *tracer = self->tracer;
    while (tracer->secondary_rays.count > first) {
        const ty_secondary_ray *own = &tracer->secondary_rays.items[--tracer->secondary_rays.count];
        if (!ty_is_worth_following(tracer, &own->state))
            continue;
        if (own->exponent == 1 && self->sample->queued++ < MOST_QUEUED)
            queue_ray(self, &own->state, self->sum.throughput * own->tint);
        else
            self->sum.radiance += self->sum.throughput * ty_follow_secondary(tracer, *own);
    }
}

static void shade(queues *self, queued_ray *ray, const ty_segment_end *end)
{
    ty_tracer *tracer = self->tracer;
    size_t first = tracer->secondary_rays.count;
    self->sample = ray->sample;
    self->sum = (ty_composite){.throughput = ray->throughput};
    tracer->x = ray->sample->place.u, tracer->y = ray->sample->place.v;
    tracer->rng = ray->sample->rng;
    ty_check_cancel(tracer->arena->errors);
    tracer->deferred_lights = (ty_tracer_deferred_lights){self, queue_shadow};
    ty_shade_segment(tracer, &self->sum, &ray->state, end);
    tracer->deferred_lights.context = NULL;
    queue_secondaries(self, first);
    ray->sample->radiance += self->sum.radiance;
    ray->sample->rng = tracer->rng;
}

static void trace_rays(queues *self, queued_ray *rays, const ty_cast *casts, size_t count,
                       const ty_solid *world)
{
    ty_tracer *tracer = self->tracer;
    ty_hit hits[MOST_RAYS];
    ty_contact contacts[MOST_RAYS];
    ty_segment_end ends[MOST_RAYS];
    ty_pigment_batch pigments;
    pigments.count = 0;
    self->kernels->nearest(world, &tracer->probe, casts, count, hits);
    for (size_t i = 0; i < count; i++)
        if (hits[i].leaf)
            contacts[i] = ty_hit_contact(&hits[i], &casts[i].ray);
    for (size_t i = 0; i < count; i++) {
        ends[i] = (ty_segment_end){hits[i].leaf ? &hits[i] : NULL, .contact = &contacts[i]};
        if (rays[i].state.level <= LAST_BATCHED_LEVEL)
            ty_pigment_batch_add(&pigments, tracer->scene, &casts[i].ray, &ends[i]);
    }
    ty_pigment_batch_read(&pigments);
    for (size_t i = 0; i < count; i++)
        shade(self, &rays[i], &ends[i]);
}

static void trace_queue(queues *self, ray_queue *queue, const ty_solid *world)
{
    ty_tracer *tracer = self->tracer;
    for (size_t first = 0; first < queue->rays.count; first += MOST_RAYS)
        trace_rays(self, queue->rays.items + first, queue->casts.items + first,
                   ty_fewer(queue->rays.count - first, MOST_RAYS), world);
    tracer->counts.rays += queue->rays.count;
    queue->rays.count = queue->casts.count = 0;
}

static void add_light(ty_tracer *tracer, ty_shadow_query *query, const queued_shadow *shadow,
                      const ty_cast *cast, const ty_solid *obstacle)
{
    query->inside = shadow->inside;
    shadow->sample->radiance +=
        shadow->light * ty_light_visibility_past(tracer, query, cast, obstacle);
}

static void trace_shadows(queues *self, size_t light)
{
    ty_tracer *tracer = self->tracer;
    shadow_queue *queue = &self->to_lights[light];
    ty_shadow_query query = {.light = &tracer->scene->lights[light]};
    for (size_t first = 0; first < queue->casts.count; first += MOST_RAYS) {
        size_t count = ty_fewer(queue->casts.count - first, MOST_RAYS);
        const ty_cast *casts = queue->casts.items + first;
        ty_occlusion found[MOST_RAYS];
        self->kernels->obstacles(tracer->scene->world, &tracer->probe, casts, count, found);
        for (size_t i = 0; i < count; i++)
            if (!found[i].are_opaque)
                add_light(tracer, &query, &queue->shadows.items[first + i], &casts[i],
                          found[i].solid);
    }
    tracer->counts.shadow_rays += queue->casts.count;
    queue->shadows.count = queue->casts.count = 0;
}

static void trace_generations(queues *self)
{
    ty_tracer *tracer = self->tracer;
    while (self->next[FROM_CAMERA].rays.count + self->next[FROM_SURFACES].rays.count > 0) {
        ray_queue *own = self->next;
        self->next = self->generations[own == self->generations[0]];
        trace_queue(self, &own[FROM_CAMERA], tracer->in_view);
        trace_queue(self, &own[FROM_SURFACES], tracer->scene->world);
        for (size_t light = 0; light < ty_fewer(tracer->scene->light_count, QUEUED_LIGHTS); light++)
            trace_shadows(self, light);
    }
}

static void begin_sample(queues *self, sample *own, ty_uv place)
{
    ty_tracer *tracer = self->tracer;
    ty_ray ray;
    ty_trace_begin(tracer, place.u, place.v);
    *own = (sample){.place = place, tracer->rng};
    self->sample = own;
    if (ty_camera_ray(&tracer->scene->camera, place.u, place.v, &ray)) {
        ty_ray_state state = ty_camera_ray_state(tracer, &ray, 1);
        queue_ray(self, &state, (ty_rgba){1, 1, 1, 1});
    } else {
        own->radiance = ty_trace_no_ray(tracer);
    }
}

static queues *queues_of(ty_tracer *tracer)
{
    if (!tracer->queues) {
        queues *self = tracer->queues = TY_NEW(tracer->arena, queues);
        self->tracer = tracer;
        self->kernels = TY_PICK_KERNELS(ty_cast_kernels, tracer->scene->options.simd);
        self->next = self->generations[0];
    }
    return tracer->queues;
}

void ty_trace_pinholes(ty_tracer *tracer, const ty_uv *places, size_t count, ty_rgba *radiance)
{
    queues *self = queues_of(tracer);
    ty_interior_stack **spare = tracer->interior_pool.spare;
    for (size_t first = 0; first < count; first += MOST_SAMPLES) {
        size_t samples = ty_fewer(count - first, MOST_SAMPLES);
        for (size_t i = 0; i < samples; i++)
            begin_sample(self, &self->samples[i], places[first + i]);
        trace_generations(self);
        for (size_t i = 0; i < samples; i++)
            radiance[first + i] = ty_trace_end(tracer, self->samples[i].radiance);
        tracer->interior_pool.spare = spare;
    }
}
