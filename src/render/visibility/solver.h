/* The shadows that a stage's surfaces cast on a view ray, from one point of light. */
#ifndef TY_RENDER_VISIBILITY_SOLVER_H
#define TY_RENDER_VISIBILITY_SOLVER_H

#include "render/surface/shadow_ray.h"
#include "render/visibility/sampled_visibility.h"

/* One thread's working state. */
typedef struct ty_visibility_solver {
    const ty_render_scene *scene;
    ty_tracer *tracer; /* Made when first needed. */
    ty_probe probe;
    ty_visibility_events survey,
        deferred; /* Of one part; and of those that only the tracer can judge. */

    /* The question: of the fan, only what the caller gives. */
    const ty_light *light;
    ty_epipolar_slice fan;
    double precision, min_sigma_t, start; /* For a ty_visibility_sampler. */

    /* The answer. */
    ty_visibility_function lit;
    unsigned intricacy; /* Rises by 1 for a convex, opaque part and by 2 for any other. */
} ty_visibility_solver;

void ty_visibility_solver_init(ty_visibility_solver *state, ty_arena *arena,
                               const ty_render_scene *scene);

/* Sets `lit` for a finite stretch of the fan's ray. */
void ty_visibility_solve(ty_visibility_solver *state, ty_range along);

#endif
