/* One thread's state for tracing rays and shading surfaces. */
#ifndef TY_RENDER_SURFACE_TRACER_H
#define TY_RENDER_SURFACE_TRACER_H

#include "base/random.h"
#include "render/surface/hooks.h"

/* The transmittance to one point of an area light's grid. It is valid if `stamp` is the
 * tracer's. */
typedef struct ty_grid_sample {
    ty_rgba transmittance;
    uint64_t stamp;
} ty_grid_sample;

typedef struct ty_ray_counts {
    uint64_t samples, rays, shadow_rays;
    uint64_t non_finite; /* Samples that were infinite or NaN. */
} ty_ray_counts;

/* The answers that a sampler got, in order, when it asked whether to take more samples. */
typedef struct ty_sampling_decisions {
    TY_LIST(bool) made;
    size_t next;
} ty_sampling_decisions;

typedef enum ty_tracer_mode {
    TY_TRACE_SHADED, /* Surfaces are shaded in full. */

    /* The rays light other surfaces. They bounce diffusely, see no highlights, and take one sample
     * of an area light. */
    TY_TRACE_INDIRECT,

    TY_TRACE_UNLIT,     /* Shading finds the layers and the secondary rays, but no light. */
    TY_TRACE_MEDIA,     /* Only the tracer's `layer` shows. Surfaces and the sky are black. */
    TY_TRACE_VISIBILITY /* Segments are only recorded; see ty_trace_visibility_pass(). */
} ty_tracer_mode;

/* A tracer is not reentrant, so a hook that traces rays of its own creates another. */
struct ty_tracer {
    const ty_render_scene *scene;
    const ty_settings *settings;
    ty_arena *arena;
    ty_tracer_mode mode;
    ty_probe probe;

    ty_interior_pool interior_pool;
    const ty_interior_stack *camera_inside; /* The interiors at the camera's location. */
    const ty_solid *in_view; /* The world, culled to what the current camera rays can hit. */

    double x, y;    /* The current sample's place in the picture. */
    float share;    /* Its weight in its pixel. */
    int path_count; /* The paths that stochastic media spend on it. */
    ty_rng rng;     /* Seeded by its place alone. */

    ty_sampling_decisions *decisions; /* May be NULL; see ty_tracer_decide(). */

    TY_LIST(ty_layer) layers;                 /* Of the surface that was shaded last. */
    TY_LIST(ty_secondary_ray) secondary_rays; /* A stack of rays still to be followed. */

    /* The samples of the current area light. */
    ty_grid_sample *grid;
    size_t grid_size;
    uint64_t grid_stamp;

    double first_distance; /* To the latest hit of a ray that had not yet met another surface. */
    ty_ray_counts counts;

    ty_tracer_media media;
    ty_tracer_layer layer;
    ty_tracer_skylight skylight;
    ty_tracer_mirrored_sky mirrored_sky;
    ty_tracer_indirect indirect;
    ty_tracer_blocks blocks;
    ty_tracer_observer observer;
    ty_tracer_deferred_lights deferred_lights;

    struct ty_ray_queues *queues; /* Made on first use; see breadth_first.h. */

    /* The output of the mode TY_TRACE_VISIBILITY. */
    struct ty_segment_log {
        ty_segment *segments;
        size_t count, capacity;
    } log;
};

/* Creates a tracer with no hooks, in the mode TY_TRACE_SHADED. It grows in `arena`, which must
 * belong to its thread. */
ty_tracer *ty_tracer_create(ty_arena *arena, const ty_render_scene *scene);

/* A sampler passes each choice that depends on its samples through this. Where one has been made
 * before, that is returned instead, so that a picture's layers get the samples that it got. */
static inline bool ty_tracer_decide(ty_tracer *tracer, bool choice)
{
    ty_sampling_decisions *own = tracer->decisions;
    if (!own)
        return choice;
    if (own->next == own->made.count)
        TY_PUSH(tracer->arena, own->made) = choice;
    return own->made.items[own->next++];
}

/* The value of a sample for which the projection has no ray, or whose ray meets a holdout. */
static inline ty_rgba ty_trace_no_ray(const ty_tracer *tracer)
{
    return ty_rgba_with_transparency(ty_rgba_all(0), tracer->scene->options.alpha &&
                                                         tracer->mode != TY_TRACE_MEDIA);
}

/* The width of a pixel at a hit, across the ray. */
static inline double ty_pixel_width_at(const ty_tracer *tracer, const ty_ray_state *state,
                                       const ty_hit *hit)
{
    const ty_camera *camera = &tracer->scene->camera;
    return camera->pixel_width + camera->pixel_spread * (state->travelled + hit->distance);
}

/* The segment of a ray up to a hit, or to infinity if `hit` is NULL. */
static inline ty_segment ty_segment_of(const ty_tracer *tracer, const ty_ray_state *state,
                                       const ty_hit *hit)
{
    return (ty_segment){.ray = state->ray,
                        .length = hit ? hit->distance : INFINITY,
                        .travelled = state->travelled,
                        .path = state->path,
                        .hidden = state->hidden,
                        .lights = hit ? ty_surface_of(hit->leaf)->lights : 0,
                        .weight = state->weight * state->throughput * tracer->share,
                        .x = tracer->x,
                        .y = tracer->y};
}

#endif
