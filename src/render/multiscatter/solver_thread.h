/* One thread's means of looking at the scene while ambient light is being found. */
#ifndef TY_RENDER_MULTISCATTER_SOLVER_THREAD_H
#define TY_RENDER_MULTISCATTER_SOLVER_THREAD_H

#include "render/march/state.h"
#include "render/multiscatter/radiance_cache.h"
#include "render/surface/trace.h"

typedef struct ty_solver_thread {
    ty_media_cursor *cursor;
    ty_tracer *tracer;
    ty_arena *arena; /* Lasts until the blocks in hand are solved. */
} ty_solver_thread;

ty_solver_thread ty_solver_thread_create(ty_media *media, ty_worker *worker);

/* The distance to the first opaque surface within `reach`, or INFINITY. */
double ty_solver_thread_wall(const ty_solver_thread *scout, const ty_ray *ray, double reach);

/* A few rays cannot weigh a small, brilliant thing, so no surface counts as brighter than this. */
static inline float ty_solver_thread_limit(const ty_solver_thread *scout)
{
    return 8 * fmaxf(scout->cursor->media->brightness, 1);
}

/* The radiance that comes from where a ray points, through the media that are solved. The last lane
 * is the grey of the part that is media's glow. */
ty_rgba ty_solver_thread_radiance(const ty_solver_thread *scout, const ty_ray *ray, ty_rng *rng);

#endif
