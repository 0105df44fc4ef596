/* Fills an irradiance cache for the visible surfaces before the picture is rendered. Each round
 * traces a finer grid of pixels, and adds records where none is near. The result does not depend on
 * the order of the work within a round. */
#ifndef TY_RENDER_INDIRECT_POPULATE_H
#define TY_RENDER_INDIRECT_POPULATE_H

#include "base/pool.h"
#include "render/indirect/irradiance_cache.h"
#include "render/surface/tracer.h"

/* A surface point whose light is wanted, and the record that is to hold it. */
typedef struct ty_record_request {
    ty_cache_record record;
    ty_ray leaving;  /* Along the normal, offset from the surface. */
    ty_vec3 beneath; /* The point offset to the other side of the surface. */
    const ty_surface *surface;
    const ty_interior_stack *inside; /* The interiors at `leaving`, while paths are followed. */
    ty_layer layer;                  /* The layer with the most subsurface scattering. */

    /* Its surface is too small to reach the next points of the picture, as a leaf is. The record
     * then serves few pixels, and its noise looks like detail. */
    bool is_isolated;
} ty_record_request;

/* Lengths are in units of the population's `pixel`. */
typedef struct ty_cache_record_kind {
    const char *pass, *name;
    double first_spacing, last_spacing;
    double least, most; /* The limits on a record's radius. */

    /* Whether the surface that the tracer has just shaded needs this light. It may add to the
     * request. If NULL, every diffuse surface does. */
    bool (*wants)(const ty_tracer *tracer, ty_record_request *request);

    /* Sets the record's light and normal, and returns its radius. */
    double (*fill)(void *context, ty_record_request *request, ty_worker *worker);

    float least_weight; /* A hit with less weight in its pixel requests no record. */

    /* Records that overlap would average out no noise. So each round is filled in waves, and a
     * request is dropped if an earlier wave covers it. */
    bool is_noise_free;
} ty_cache_record_kind;

typedef struct ty_population {
    ty_arena *arena;
    const ty_render_scene *scene;
    ty_pool *pool;
    double pixel; /* The unit of length, in the picture's pixels. */
    void *context;
} ty_population;

void ty_irradiance_cache_populate(const ty_population *population, const ty_cache_record_kind *kind,
                                  ty_irradiance_cache *cache);

/* The request's record is left empty. */
ty_record_request ty_record_request_for(const ty_surface_interaction *interaction);

/* 1 at the default tolerance, and more where records are to be denser and have more rays. */
double ty_irradiance_cache_fineness(double tolerance);

#endif
