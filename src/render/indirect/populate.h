/* Scatters stations over what the picture shows, before it is begun: in rounds of ever closer
 * pixels, each of which fills the gaps left so far. They are interpolated as in the irradiance
 * cache of Ward, Rubinstein and Clear (1988). No round depends on the order of its work. */
#ifndef TY_RENDER_INDIRECT_POPULATE_H
#define TY_RENDER_INDIRECT_POPULATE_H

#include "base/pool.h"
#include "render/indirect/irradiance_cache.h"
#include "render/surface/tracer.h"

/* A spot whose light is sought, and its station if it is to have one. */
typedef struct ty_record_request {
    ty_cache_record station;
    ty_ray leaving;  /* Along its normal, from just clear of it. */
    ty_vec3 beneath; /* Just clear of its other side. */
    const ty_surface *surface;
    const ty_interior_stack *inside; /* At `leaving`, while paths are being followed. */
    ty_layer layer;                  /* The one that matters most. */
} ty_record_request;

/* Lengths are in units of `pixel`. */
typedef struct ty_cache_record_kind {
    const char *pass, *name;
    double first_spacing, last_spacing;
    double least, most; /* Of a radius. */

    /* Whether the spot of a tracer needs such light; it may add to the wish. NULL wants all that
     * reflect diffusely. */
    bool (*wants)(const ty_tracer *tracer, ty_record_request *wish);

    /* Gives the station its light and normal, and returns its radius. */
    double (*fill)(void *context, ty_record_request *wish, ty_worker *worker);

    float least_weight; /* A spot that counts less in its pixel wishes for none. */
} ty_cache_record_kind;

typedef struct ty_population {
    ty_arena *arena;
    const ty_render_scene *scene;
    ty_pool *pool;
    double pixel; /* In those of the picture. */
    void *context;
} ty_population;

void ty_irradiance_cache_populate(const ty_population *scattering, const ty_cache_record_kind *kind,
                                  ty_irradiance_cache *stations);

/* Its station is left empty. */
ty_record_request ty_record_request_for(const ty_surface_interaction *spot);

/* 1 at the usual tolerance, and more where stations are to be closer and have more rays. */
double ty_irradiance_cache_fineness(const ty_render_scene *scene);

#endif
