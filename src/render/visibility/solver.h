/* Finds the shadows that the scene's surfaces cast on a view ray from one light point. */
#ifndef TY_RENDER_VISIBILITY_SOLVER_H
#define TY_RENDER_VISIBILITY_SOLVER_H

#include "render/surface/shadow_ray.h"
#include "render/visibility/sampled_visibility.h"
#include "render/visibility/shadow_map.h"

/* One thread's working state. */
typedef struct ty_visibility_solver {
    const ty_render_scene *scene;
    ty_tracer *tracer; /* Made when first needed. */
    ty_probe probe;
    ty_visibility_events events;   /* Of the current part. */
    ty_visibility_events deferred; /* Of the parts that need full shadow rays. */

    /* The input. The caller sets only the ray and the light of the slice. */
    const ty_light *light;
    const ty_shadow_map *shadow_map; /* NULL unless the light has one that resolves the ray. */
    ty_epipolar_slice slice;
    double precision, min_sigma_t, start; /* For a ty_visibility_sampler. */

    /* The output. */
    ty_visibility_function lit;
    unsigned complexity; /* Rises by 1 for a convex, opaque part and by 2 for any other. */
} ty_visibility_solver;

void ty_visibility_solver_init(ty_visibility_solver *solver, ty_arena *arena,
                               const ty_render_scene *scene);

/* Sets `lit` for a finite range of the slice's ray. */
void ty_visibility_solve(ty_visibility_solver *solver, ty_range along);

#endif
