/* A density that depends on one coordinate: a height, or the distance from a centre. */
#ifndef TY_RENDER_MEDIA_PROFILE_H
#define TY_RENDER_MEDIA_PROFILE_H

#include "base/pool.h"
#include "render/media/volume.h"

/* A range of the coordinate over which the density is nearly a straight line. */
typedef struct ty_cell {
    ty_range span;
    double base;                 /* The end that is nearer to the camera's coordinate. */
    double density[3], slope[3]; /* At the base. */
    double column[3];            /* The integral from the camera's coordinate to the base. */
    bool empty;
} ty_cell;

/* A run of cells that one panel can cross without missing anything. */
typedef struct ty_cell_run {
    double top; /* The first layer has no bottom, and the last one's top is INFINITY. */
    bool empty;
} ty_cell_run;

typedef struct ty_profile {
    bool radial;
    ty_ray line;        /* Its parameter is the coordinate; if planar, its direction is the axis. */
    ty_transform frame; /* If radial, the coordinate is the length of frame.inverse(p). */
    TY_LIST(ty_cell) cells; /* Kept only if planar. */
    TY_LIST(ty_cell_run) layers;

    /* The rest is for radial profiles. */
    const struct ty_radial_table *table;
    bool fills;        /* The vessel is bounded by the first and last cells' spheres. */
    double soft_width; /* If it fills it with one layer that fades out, its least width; else 0. */
} ty_profile;

/* Returns NULL if the density is not of that kind, or is too intricate to tabulate. */
const ty_profile *ty_profile_make(ty_worker *worker, const ty_volume *volume,
                                  const ty_setting *setting);

/* The index of the layer that holds a coordinate. */
size_t ty_profile_layer(const ty_profile *profile, double coordinate);

/* Stretches of rays through a planar profile: the coordinates of their ends, and their lengths. */
typedef struct ty_climbs {
    double from[TY_OCTET], to[TY_OCTET], length[TY_OCTET];
} ty_climbs;

/* Adds the integral of each channel of the density along the first `count` of them. */
void ty_profile_add_columns(const ty_profile *profile, int channels, const ty_climbs *climbs,
                            ty_octet columns[3], int count);

#endif
