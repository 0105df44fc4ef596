/* Deep in a uniform medium, a walk diffuses. It then goes at one step to a random point on the
 * largest sphere that holds nothing else (Muller 1956), so its cost hardly grows with the optical
 * depth. */
#ifndef TY_RENDER_WALK_SPHERE_STEP_H
#define TY_RENDER_WALK_SPHERE_STEP_H

#include "render/sampling/sampling.h"
#include "render/stream/stream.h"

/* Sets the `obstacles` of the uniform volumes that are thick enough for such steps. */
void ty_sphere_steps_prepare(ty_arena *arena, const ty_volumes *volumes);

typedef struct ty_sphere_step {
    float radius; /* In transport mean free paths. */
    ty_vec3 end;
    ty_rgba weight; /* The part of the walk that is not absorbed on the way. */
    ty_rgba light;  /* What it finds on the way, of emission and of lamps in the sphere. */
} ty_sphere_step;

/* From a collision in a volume that has `obstacles`. The radius is 0 if there is no room. */
ty_sphere_step ty_sphere_step_from(const ty_stream_scene *shared, const ty_volume *volume,
                                   ty_vec3 point, unsigned surface_group, ty_rng *rng);

#endif
