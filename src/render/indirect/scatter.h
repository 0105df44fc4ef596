/* Scatters stations over what the picture shows, before it is begun: in rounds of ever closer
 * pixels, each of which fills the gaps left so far. They are interpolated as in the irradiance
 * cache of Ward, Rubinstein and Clear (1988). No round depends on the order of its work. */
#ifndef TY_RENDER_INDIRECT_SCATTER_H
#define TY_RENDER_INDIRECT_SCATTER_H

#include "render/flight.h"
#include "render/indirect/station.h"

/* A spot whose light is sought, and its station if it is to have one. */
typedef struct ty_wish {
    ty_station station;
    ty_ray leaving;  /* Along its normal, from just clear of it. */
    ty_vec3 beneath; /* Just clear of its other side. */
    const ty_surface *surface;
    const ty_inside *inside; /* At `leaving`, while paths are being followed. */
    ty_layer layer;          /* The one that matters most. */
} ty_wish;

/* Lengths are in units of `pixel`. */
typedef struct ty_station_kind {
    const char *pass, *name;
    double first_spacing, last_spacing;
    double least, most; /* Of a radius. */

    /* Whether the spot of a tracer needs such light; it may add to the wish. NULL wants all that
     * reflect diffusely. */
    bool (*wants)(const ty_tracer *tracer, ty_wish *wish);

    /* Gives the station its light and normal, and returns its radius. */
    double (*fill)(void *context, ty_wish *wish, ty_worker *worker);

    float least_weight; /* A spot that counts less in its pixel wishes for none. */
} ty_station_kind;

typedef struct ty_scattering {
    ty_arena *arena;
    const ty_stage *stage;
    ty_pool *pool;
    double pixel; /* In those of the picture. */
    void *context;
} ty_scattering;

void ty_stations_scatter(const ty_scattering *scattering, const ty_station_kind *kind,
                         ty_stations *stations);

/* For a tracer that has `wishes`: adds the spot to them unless a station covers it. */
void ty_stations_wish(ty_tracer *tracer, const ty_flight *flight, const ty_spot *spot);

/* The ray along a spot's normal, from just clear of it. */
ty_ray ty_spot_leaving(const ty_spot *spot);

/* Its station is left empty. */
ty_wish ty_wish_for(const ty_spot *spot);

/* 1 at the usual tolerance, and more where stations are to be closer and have more rays. */
double ty_stations_fineness(const ty_stage *stage);

#endif
