#include "render/walk/walker.h"

#include "render/sampling/sampling.h"
#include "render/walk/media_shadow.h"
#include "render/walk/sphere_step.h"
#include "render/walk/voxel_obstacles.h"

/* At the default tolerance; see next_width() in walk_loop.c. */
static const double usual_scaling = 0.4, widest_per_scaling = 1.25;

const ty_walk_scene *ty_walk_scene_prepare(ty_arena *arena, const ty_render_scene *scene,
                                           const ty_media *media, const ty_media_light *lights,
                                           ty_pool *pool)
{
    double scaling = ty_min(usual_scaling * sqrt(media->sampling.tolerance / TY_DEFAULT_TOLERANCE),
                            1 / widest_per_scaling);
    ty_walk_scene shared = {scene, ty_volumes_bake(arena, scene, media, pool), lights,
                            .scaling = (float)scaling, (float)(widest_per_scaling * scaling)};
    ty_voxel_obstacles_mark(shared.volumes, pool);
    ty_sphere_steps_prepare(arena, shared.volumes);
    shared.clear_sky = ty_clear_sky_solve(arena, shared.volumes, lights, pool);
    return TY_CLONE(arena, &shared);
}

static ty_rgb transmittance(void *context, ty_tracer *tracer, size_t index, ty_vec3 point)
{
    (void)tracer;
    ty_walker *walker = context;
    const ty_media_light *own = &walker->shared->lights[index];
    ty_light_sample to_light = ty_light_sample_at(own->light, point);
    walker->shadow_flight.width = 0;
    ty_rgba passed = ty_beer_transmittance(
        ty_media_shadow_find(&walker->shadow_flight, own, point, &to_light).tau);
    float grey = fabsf(ty_rgba_grey(passed * ty_rgba_of(&own->light->source.color)) *
                       (float)ty_light_strength(own->light, point, &to_light));
    walker->all_light += grey;
    walker->sunlight += ty_clear_sky_has_sun(walker->shared->clear_sky, own->light) ? grey : 0;
    return ty_rgba_rgb(passed);
}

ty_walker *ty_walker_of(ty_walker **walkers, const ty_walk_scene *shared, ty_worker *worker)
{
    if (walkers[worker->index])
        return walkers[worker->index];
    ty_arena *arena = &worker->persistent;
    ty_walker *walker = walkers[worker->index] = TY_NEW(arena, ty_walker);
    *walker = (ty_walker){shared, ty_flight_create(arena, shared->volumes),
                          ty_flight_create(arena, shared->volumes),
                          .tracer = ty_tracer_create(arena, shared->scene)};
    walker->tracer->media = (ty_tracer_media){.context = walker, .transmittance = transmittance};
    return walker;
}
