/* Shadow rays from surfaces. */
#ifndef TY_RENDER_SURFACE_SHADOW_RAY_H
#define TY_RENDER_SURFACE_SHADOW_RAY_H

#include "render/surface/tracer.h"

/* A point that asks how much of a light it can see. */
typedef struct ty_shadow_query {
    const ty_contact *contact;
    const ty_interior_stack *inside;
    const ty_light *light;
    ty_light_sample beam; /* To the light's centre. */
    ty_rgba color;        /* The light's colour there, by which an area light judges differences. */
} ty_shadow_query;

/* The part of the light's light that gets past surfaces and fog. */
ty_rgba ty_light_visibility(ty_tracer *tracer, const ty_shadow_query *sighting);

/* The beam to point (i, j) of an area light's grid, with its jitter. */
ty_light_sample ty_light_grid_sample(ty_tracer *tracer, const ty_light *light,
                                     const ty_light_axes *axes, ty_vec3 point, const int index[2]);

/* The part of a light's light that comes along one beam to a point on no surface. It accounts for
 * surfaces, the fading of their interiors, `projected_through` and fog, and not for media. */
ty_rgb ty_tracer_shadow(ty_tracer *tracer, const ty_light *light, ty_vec3 point,
                        const ty_light_sample *beam);

/* What one surface of the scene's world passes to a shadow ray, without its interior's fading. */
ty_rgb ty_hit_passes(const ty_hit *hit, const ty_ray *ray);

/* Whether a leaf of the scene's world passes the same to every shadow ray; if so, `passed` gets it.
 */
bool ty_leaf_passes_evenly(const ty_solid *leaf, ty_rgb *passed);

#endif
