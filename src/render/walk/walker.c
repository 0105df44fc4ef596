#include "render/walk/walker.h"

#include "render/walk/sphere_step.h"

/* At the default tolerance; see next_width() in collision.c. */
static const double usual_scaling = 0.4, widest_per_scaling = 1.25;

ty_walk_scene ty_walk_scene_prepare(ty_arena *arena, const ty_stream_scene *streams)
{
    double tolerance = streams->volumes->media->sampling.walk_tolerance;
    double scaling =
        ty_min(usual_scaling * sqrt(tolerance / TY_DEFAULT_TOLERANCE), 1 / widest_per_scaling);
    ty_sphere_steps_prepare(arena, streams->volumes);
    return (ty_walk_scene){streams, (float)scaling, (float)(widest_per_scaling * scaling)};
}

ty_walker *ty_walker_of(ty_walker **walkers, const ty_walk_scene *shared, ty_worker *worker)
{
    ty_walker **own = &walkers[worker->index];
    if (!*own)
        *own = TY_CLONE(&worker->persistent,
                        (&(ty_walker){*shared, .stream = ty_stream_create(&worker->persistent,
                                                                          shared->streams)}));
    return *own;
}
