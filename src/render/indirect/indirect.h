/* Light that reaches a surface from other surfaces: radiosity and subsurface scattering. Both are
 * Monte Carlo estimates, stored in an irradiance cache. With the path tracer the cache stays empty,
 * and the estimate is made at every hit. */
#ifndef TY_RENDER_INDIRECT_INDIRECT_H
#define TY_RENDER_INDIRECT_INDIRECT_H

#include "render/indirect/populate.h"
#include "render/indirect/skylight.h"
#include "render/march/state.h"

typedef struct ty_indirect ty_indirect;

/* A sum over paths. */
typedef struct ty_path_accumulator {
    ty_rgba light;
    ty_rgba rotational_gradient[3]; /* How the light changes as the normal tilts along each axis. */
    double squares;                 /* The sum of the squares of the paths' grey values. */
    double inverse_distance;        /* The sum of 1 / distance, for the harmonic mean. */
    int count;
} ty_path_accumulator;

typedef struct ty_indirect_method {
    const char *pass;
    bool (*wants)(const ty_tracer *tracer, ty_record_request *request);

    /* Adds one path, which starts in a cosine-weighted direction about the normal. */
    void (*follow)(ty_tracer *tracer, const ty_record_request *request, ty_vec3 direction,
                   ty_path_accumulator *sum);

    double reach;    /* A record's radius, as a multiple of the harmonic mean distance. */
    bool uses_count; /* Radiosity's `count` limits the number of paths. */
} ty_indirect_method;

/* `marcher` and `skylight` may be NULL. */
const ty_indirect *ty_indirect_solve(ty_arena *arena, const ty_render_scene *scene,
                                     const ty_marcher *marcher, const ty_skylight *skylight,
                                     ty_pool *pool, const ty_indirect_method *method);

/* Finds the light that a white surface with this normal would reflect. Returns false if the method
 * does not apply to the surface. */
bool ty_indirect_at(const ty_indirect *indirect, ty_worker *worker, ty_tracer *tracer,
                    const ty_ray_state *state, const ty_surface_interaction *interaction,
                    ty_vec3 normal, ty_rgba *light);

extern const ty_indirect_method ty_radiosity, ty_subsurface;

/* The part of a layer's diffuse reflection that subsurface scattering replaces. It is 0 where the
 * mean free path is much smaller than a pixel. */
float ty_subsurface_fraction(const ty_render_scene *scene, const ty_layer *layer, ty_vec3 point);

#endif
