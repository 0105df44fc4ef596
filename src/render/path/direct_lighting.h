/* The light of lights that media scatter at a point. */
#ifndef TY_RENDER_PATH_DIRECT_LIGHTING_H
#define TY_RENDER_PATH_DIRECT_LIGHTING_H

#include "render/path/ratio_tracking.h"

/* One of the media at a point, and what its scattering counts for. */
typedef struct ty_scatterer {
    const ty_path_medium *matter;
    ty_rgba weight;
} ty_scatterer;

typedef struct ty_vertex {
    ty_ray ray; /* The point, and the way that the path was going. */
    const ty_scatterer *scatterers;
    size_t count;
    const ty_light_set *lights;
} ty_vertex;

/* What one light would give with nothing in the way. */
typedef struct ty_light_candidate {
    uint32_t light;
    ty_vec3 direction;
    ty_rgba radiance;
    float shine; /* Its brightness at the point. */
} ty_light_candidate;

typedef struct ty_direct_lighting {
    ty_rgba light;
    const ty_light_candidate
        *chosen; /* One that was followed, or NULL. Valid until the next call. */
} ty_direct_lighting;

/* The norm of what all lights would give with nothing in the way. */
double ty_direct_lighting_importance(ty_paths *paths, const ty_vertex *vertex);

/* Follows at most `beams` lights, each as likely as it is promising. The effort's least light is
 * relative to the lights' brightness at the point. */
ty_direct_lighting ty_direct_lighting_sample(ty_paths *paths, const ty_vertex *vertex,
                                             const ty_sample_vector *draw, int beams,
                                             ty_ray_budget effort);

#endif
