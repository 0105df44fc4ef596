/* The random walk of light that has scattered more than once. */
#ifndef TY_RENDER_PATH_WALK_H
#define TY_RENDER_PATH_WALK_H

#include "render/path/direct_lighting.h"

typedef struct ty_path_state {
    ty_ray_state state;
    ty_rgba weight; /* About 1 at the start of a path. */
    unsigned events;
    unsigned dark; /* Collisions since a light last reached it. */

    /* It left a surface diffusely, and sees nothing but the glow of diffusing media. */
    bool radiance_only;
} ty_path_state;

/* What diffusing media at a vertex scatter of the light that comes along rays. `light` is one that
 * shines there, or NULL. */
ty_rgba ty_walk_from_vertex(ty_paths *paths, const ty_vertex *vertex,
                            const ty_interior_stack *inside, const ty_light_candidate *light,
                            const ty_sample_vector *draw);

/* The light from multiply scattering media that the surface just shaded reflects. */
ty_rgba ty_walk_from_surface(ty_paths *paths, ty_tracer *tracer, const ty_ray_state *state,
                             const ty_hit *hit);

#endif
