#include "render/multiscatter/solver_thread.h"

#include "render/march/march.h"
#include "render/march/tracer_media.h"

ty_solver_thread ty_solver_thread_create(ty_media *media, ty_worker *worker)
{
    ty_solver_thread scout = {ty_media_cursor_create(media, worker),
                              ty_tracer_create(&worker->persistent, media->scene),
                              ty_arena_nest(&worker->persistent)};
    scout.cursor->screen_cache = NULL;
    scout.cursor->probing = true;
    scout.tracer->media = ty_marcher_tracer_media(scout.cursor);
    return scout;
}

double ty_solver_thread_wall(const ty_solver_thread *scout, const ty_ray *ray, double reach)
{
    ty_cast cast = {*ray, {0, reach}, TY_UNSEEN_BY_SCATTERING};
    for (ty_hit hit;
         ty_solid_nearest(scout->tracer->scene->world, &scout->tracer->probe, &cast, &hit);
         cast.along.low = hit.distance)
        if (hit.leaf->label.opaque)
            return hit.distance;
    return INFINITY;
}

static ty_segment_radiance integral_along(const ty_solver_thread *scout, const ty_ray *ray,
                                          double length)
{
    ty_segment segment = {
        .ray = *ray, .length = length, .hidden = TY_UNSEEN_BY_SCATTERING, .weight = 1};
    return ty_gather(scout->cursor, &segment).integral;
}

/* One sample of what media add to a surface's light. */
static ty_rgb skylight(const ty_solver_thread *scout, const ty_indirect_hit *glance, ty_rng *rng)
{
    ty_vec3 direction = ty_unit(ty_step(glance->leaving.direction, ty_rng_direction(rng), 0.999));
    ty_ray ray = {glance->leaving.origin, direction};
    return ty_rgb_mul(
        glance->albedo,
        integral_along(scout, &ray, ty_solver_thread_wall(scout, &ray, INFINITY)).radiance);
}

ty_rgba ty_solver_thread_radiance(const ty_solver_thread *scout, const ty_ray *ray, ty_rng *rng)
{
    ty_indirect_hit glance = ty_trace_indirect_hit(scout->tracer, ray);
    if (ty_rgb_peak(glance.albedo) > 0)
        glance.radiance = ty_rgb_add(glance.radiance, skylight(scout, &glance, rng));
    float limit = ty_solver_thread_limit(scout);
    if (isfinite(glance.distance) && ty_rgb_peak(glance.radiance) > limit)
        glance.radiance = ty_rgb_scale(glance.radiance, limit / ty_rgb_peak(glance.radiance));
    ty_segment_radiance integral = integral_along(scout, ray, glance.distance);
    ty_rgb radiance =
        ty_rgb_add(integral.radiance, ty_rgb_mul(integral.transmittance, glance.radiance));
    return ty_rgba_with_transparency(ty_rgba_of(&radiance), ty_rgb_grey(integral.radiance));
}
