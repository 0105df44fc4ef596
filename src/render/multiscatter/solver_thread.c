#include "render/multiscatter/solver_thread.h"

#include "render/scene/fog_along.h"

ty_solver_thread ty_solver_thread_create(const ty_marcher *marcher, ty_worker *worker)
{
    ty_arena *arena = &worker->persistent;
    ty_indirect_media media = {ty_march_thread_of(marcher, worker), .need = TY_NEED_RADIANCE};
    ty_solver_thread thread = {media.thread, TY_CLONE(arena, &media),
                               ty_tracer_create(arena, marcher->scene), ty_arena_nest(arena)};
    thread.tracer->media = ty_indirect_media_hooks(thread.media);
    return thread;
}

double ty_solver_thread_opaque_distance(const ty_solver_thread *thread, const ty_ray *ray,
                                        double reach)
{
    return ty_opaque_distance(thread->tracer->scene->world, &thread->tracer->probe, ray, reach);
}

static ty_segment segment_along(const ty_ray *ray, double length)
{
    return (ty_segment){
        .ray = *ray, .length = length, .hidden = TY_HIDDEN_FROM_INDIRECT, .weight = 1};
}

/* A one-sample estimate of the light from media that a surface reflects. */
static ty_rgb skylight(const ty_solver_thread *thread, const ty_indirect_hit *hit, ty_rng *rng)
{
    ty_vec3 direction = ty_unit(ty_step(hit->leaving.direction, ty_rng_direction(rng), 0.999));
    ty_ray ray = {hit->leaving.origin, direction};
    ty_segment segment =
        segment_along(&ray, ty_solver_thread_opaque_distance(thread, &ray, INFINITY));
    return ty_rgb_mul(hit->albedo, ty_indirect_media_march(thread->media, &segment).radiance);
}

ty_rgba ty_solver_thread_radiance(const ty_solver_thread *thread, const ty_ray *ray, ty_rng *rng)
{
    ty_indirect_hit hit = ty_trace_indirect_hit(thread->tracer, ray);
    if (ty_rgb_peak(hit.albedo) > 0)
        hit.radiance = ty_rgb_add(hit.radiance, skylight(thread, &hit, rng));
    float limit = ty_solver_thread_max_radiance(thread);
    if (isfinite(hit.distance) && ty_rgb_peak(hit.radiance) > limit)
        hit.radiance = ty_rgb_scale(hit.radiance, limit / ty_rgb_peak(hit.radiance));
    ty_segment segment = segment_along(ray, hit.distance);
    ty_segment_radiance media = ty_indirect_media_march(thread->media, &segment);
    ty_segment_radiance all = ty_scene_has_fog(thread->tracer->scene->graph)
                                  ? ty_indirect_media_march_in_fog(thread->media, &segment)
                                  : media;
    ty_rgb radiance = ty_seen_through(all, hit.radiance);
    return ty_rgba_with_transparency(ty_rgba_of(&radiance), ty_rgb_grey(media.radiance));
}
