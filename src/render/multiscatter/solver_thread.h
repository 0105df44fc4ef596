/* One thread's state for tracing rays while multiple scattering is being solved. */
#ifndef TY_RENDER_MULTISCATTER_SOLVER_THREAD_H
#define TY_RENDER_MULTISCATTER_SOLVER_THREAD_H

#include "render/march/indirect_media.h"
#include "render/march/marcher.h"
#include "render/multiscatter/radiance_cache.h"
#include "render/surface/trace.h"

typedef struct ty_solver_thread {
    ty_march_thread *march_thread;
    ty_indirect_media *media; /* The tracer's media. */
    ty_tracer *tracer;
    ty_arena *arena; /* Lasts until the current grids are solved. */
} ty_solver_thread;

ty_solver_thread ty_solver_thread_create(const ty_marcher *marcher, ty_worker *worker);

/* The distance to the first opaque surface within `reach`, or INFINITY. */
double ty_solver_thread_opaque_distance(const ty_solver_thread *thread, const ty_ray *ray,
                                        double reach);

/* Surfaces are clamped to this radiance, since a few rays cannot sample a small, bright one. */
static inline float ty_solver_thread_max_radiance(const ty_solver_thread *thread)
{
    return 8 * fmaxf(thread->march_thread->marcher->media->brightest_light, 1);
}

/* The radiance that arrives at a ray's origin, through fog and the media already solved. The last
 * lane is the grey of the part that comes from media. */
ty_rgba ty_solver_thread_radiance(const ty_solver_thread *thread, const ty_ray *ray, ty_rng *rng);

#endif
