/* A tabulated density that depends on one coordinate: the height (a planar profile) or the distance
 * from a centre (a radial one). */
#ifndef TY_MEDIUM_DENSITY_PROFILE_H
#define TY_MEDIUM_DENSITY_PROFILE_H

#include "medium/medium.h"

/* A range of the coordinate over which the density is nearly linear. */
typedef struct ty_profile_cell {
    ty_range span;
    double base;                 /* The end that is nearer to the camera's coordinate. */
    double density[3], slope[3]; /* At the base. */
    double column[3];            /* The integral from the camera's coordinate to the base. */
    bool empty;
} ty_profile_cell;

static inline double ty_profile_cell_density(const ty_profile_cell *cell, int channel,
                                             double coordinate)
{
    return cell->density[channel] + cell->slope[channel] * (coordinate - cell->base);
}

/* The column density from the camera's coordinate to one in the cell. */
static inline double ty_profile_cell_column(const ty_profile_cell *cell, int channel,
                                            double coordinate)
{
    double mean = ty_profile_cell_density(cell, channel, (cell->base + coordinate) / 2);
    return cell->column[channel] + mean * (coordinate - cell->base);
}

/* A run of cells that is smooth enough for one Gauss panel to cross. */
typedef struct ty_profile_layer {
    double top; /* The first layer has no bottom, and the last one's top is INFINITY. */
    bool empty;
} ty_profile_layer;

typedef struct ty_density_profile {
    bool radial;
    ty_ray line;        /* Its parameter is the coordinate; if planar, its direction is the axis. */
    ty_transform frame; /* If radial, the coordinate is the length of frame.inverse(p). */
    TY_LIST(ty_profile_cell) cells;
    TY_LIST(ty_profile_layer) layers;

    /* The rest is for radial profiles. */
    const struct ty_transmittance_lut *table;
    bool fills;        /* The container is just the shell that the cells span. */
    double soft_width; /* Its least width, if one layer fills it and fades to 0; else 0. */
} ty_density_profile;

/* The index of the layer that holds a coordinate. */
size_t ty_density_profile_layer(const ty_density_profile *profile, double coordinate);

/* Intervals of rays in a planar profile: the heights of their ends, and their lengths. */
typedef struct ty_height_spans {
    double from[TY_LANES], to[TY_LANES], length[TY_LANES];
} ty_height_spans;

/* Adds each channel's column density along the first `count` of them. */
void ty_density_profile_add_columns(const ty_density_profile *profile, int channels,
                                    const ty_height_spans *spans, ty_float8 columns[3], int count);

#endif
