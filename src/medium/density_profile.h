/* A density that depends on one coordinate: a height, or the distance from a centre. */
#ifndef TY_MEDIUM_DENSITY_PROFILE_H
#define TY_MEDIUM_DENSITY_PROFILE_H

#include "base/pool.h"
#include "medium/medium.h"

/* A range of the coordinate over which the density is nearly a straight line. */
typedef struct ty_profile_cell {
    ty_range span;
    double base;                 /* The end that is nearer to the camera's coordinate. */
    double density[3], slope[3]; /* At the base. */
    double column[3];            /* The integral from the camera's coordinate to the base. */
    bool empty;
} ty_profile_cell;

/* A run of cells that one panel can cross without missing anything. */
typedef struct ty_profile_layer {
    double top; /* The first layer has no bottom, and the last one's top is INFINITY. */
    bool empty;
} ty_profile_layer;

typedef struct ty_density_profile {
    bool radial;
    ty_ray line;        /* Its parameter is the coordinate; if planar, its direction is the axis. */
    ty_transform frame; /* If radial, the coordinate is the length of frame.inverse(p). */
    TY_LIST(ty_profile_cell) cells; /* Kept only if planar. */
    TY_LIST(ty_profile_layer) layers;

    /* The rest is for radial profiles. */
    const struct ty_transmittance_lut *table;
    bool fills;        /* The container is bounded by the first and last cells' spheres. */
    double soft_width; /* If it fills it with one layer that fades out, its least width; else 0. */
} ty_density_profile;

/* Returns NULL if the density is not of that kind, or is too intricate to tabulate. */
const ty_density_profile *ty_density_profile_make(ty_worker *worker, const ty_medium *medium,
                                                  const ty_sampling_context *sampling);

/* The index of the layer that holds a coordinate. */
size_t ty_density_profile_layer(const ty_density_profile *profile, double coordinate);

/* Stretches of rays through a planar profile: the coordinates of their ends, and their lengths. */
typedef struct ty_height_spans {
    double from[TY_LANES], to[TY_LANES], length[TY_LANES];
} ty_height_spans;

/* Adds the integral of each channel of the density along the first `count` of them. */
void ty_density_profile_add_columns(const ty_density_profile *profile, int channels,
                                    const ty_height_spans *climbs, ty_float8 columns[3], int count);

#endif
