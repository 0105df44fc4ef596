/* Shadow rays from surfaces. */
#ifndef TY_RENDER_SURFACE_SHADOW_RAY_H
#define TY_RENDER_SURFACE_SHADOW_RAY_H

#include "render/surface/ray_state.h"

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

#endif
