#include "render/path/path.h"

#include "render/path/camera_segment.h"
#include "render/path/majorant_grid.h"
#include "render/path/random_path.h"
#include "render/path/ratio_tracking.h"
#include "render/surface/trace.h"

/* The bytes of majorants that a thread keeps. */
enum { BOUNDS_BUDGET = 96 << 20 };

static ty_path_medium path_medium_of(const ty_medium *medium, const ty_sampling_context *sampling)
{
    ty_path_medium path_medium = {.medium = medium,
                                  .majorants = ty_majorant_grid(medium, sampling),
                                  .sigma_t = ty_rgba_of(&medium->sigma_t),
                                  .sigma_s = ty_rgba_of(&medium->sigma_s),
                                  .emission = ty_rgba_of(&medium->emission),
                                  .multiple_scattering = medium->orders != TY_ORDERS_ONE,
                                  .surplus = ty_rgb_peak(medium->emission)};
    for (int c = 0; c < 3; c++)
        if (fabsf(path_medium.sigma_s[c]) > fabsf(path_medium.sigma_t[c]))
            path_medium.surplus = fmaxf(path_medium.surplus, fabsf(path_medium.sigma_s[c]));
    return path_medium;
}

const ty_path_scene *ty_paths_prepare(ty_arena *arena, const ty_render_scene *scene,
                                      const ty_media *media, const ty_media_light *media_lights)
{
    ty_path_medium *path_media = TY_NEW_ARRAY(arena, ty_path_medium, media->all.count);
    ty_phase_samplers known = {0};
    for (size_t i = 0; i < media->all.count; i++) {
        path_media[i] = path_medium_of(media->all.items[i], &media->sampling);
        if (path_media[i].multiple_scattering)
            path_media[i].phase_sampler =
                ty_phase_sampler_for(arena, &known, &media->all.items[i]->phase);
    }
    const ty_layer_names *layers = scene->options.layers;
    ty_path_scene shared = {scene,
                            media,
                            media_lights,
                            path_media,
                            media->multiple_scattering,
                            layers ? ty_layer_find(layers, TY_FOG_LAYER) : 0};
    return TY_CLONE(arena, &shared);
}

static ty_segment_radiance integrate(void *context, ty_tracer *tracer, const ty_segment *segment,
                                     const ty_interior_stack *inside)
{
    return ty_paths_integrate(context, segment, inside, tracer->path_count, UINT64_MAX);
}

static ty_rgb integrate_layer(void *context, ty_tracer *tracer, const ty_segment *segment,
                              const ty_interior_stack *inside, unsigned layer)
{
    return ty_paths_integrate(context, segment, inside, tracer->path_count, (uint64_t)1 << layer)
        .radiance;
}

static ty_rgb transmittance(void *context, ty_tracer *tracer, size_t light, ty_vec3 point)
{
    return ty_paths_transmittance(context, light, point, tracer->path_count);
}

static ty_rgba reflected(void *context, ty_tracer *tracer, const ty_ray_state *state,
                         const ty_hit *hit)
{
    return ty_path_from_surface(context, tracer, state, hit);
}

/* The one ray of an AOV gets all of a pixel's paths. */
static void begin_aov(void *context, ty_tracer *tracer, double x, double y)
{
    ty_paths *paths = context;
    ty_trace_begin(tracer, x, y);
    *paths->rng = ty_rng_seed(tracer->rng.state);
    tracer->path_count = tracer->scene->options.samples;
}

ty_tracer_media ty_paths_tracer_media(ty_paths *paths)
{
    return (ty_tracer_media){
        paths,           integrate, transmittance,        .reflected = reflected,
        integrate_layer, begin_aov, .is_stochastic = true};
}

ty_paths *ty_paths_create(const ty_path_scene *shared, ty_worker *worker)
{
    ty_arena *arena = &worker->persistent;
    ty_paths *paths = TY_NEW(arena, ty_paths);
    paths->shared = shared;
    paths->scene = shared->scene;
    paths->arena = arena;
    paths->scratch = ty_arena_nest(arena);
    paths->tracer = ty_tracer_create(arena, paths->scene);
    paths->tracer->media = ty_paths_tracer_media(paths);
    paths->tracer->path_count = 1;
    paths->rng = &paths->tracer->rng;
    paths->media_thread = ty_media_thread_create(shared->media, worker, BOUNDS_BUDGET);
    return paths;
}

void ty_paths_report(const ty_paths *paths, ty_stats *stats)
{
    const ty_stat rows[] = {
        {"path", "paths", TY_STAT_COUNT, (double)paths->counts.paths},
        {"path", "collisions", TY_STAT_COUNT, (double)paths->counts.collisions},
        {"path", "shadow rays", TY_STAT_COUNT, (double)paths->counts.shadow_rays},
    };
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        ty_stats_add(stats, rows[i]);
    ty_media_thread_report(paths->media_thread, "path", stats);
}
