/* Eight froxels in a row along one ray, and the three passes over them. */
#ifndef TY_RENDER_MARCH_FROXEL_BATCH_H
#define TY_RENDER_MARCH_FROXEL_BATCH_H

#include "render/march/panel.h"

/* The media, resampled. A froxel is as deep as its node's weight in the march's rule. */
typedef struct ty_froxel_cells {
    ty_range along;
    ty_float8 depth[3];   /* Optical, across each. */
    ty_float8 peak[3];    /* That of the peaks; see lobe.h. */
    ty_float8 emitted[3]; /* By each, before it is dimmed. */
    ty_float8 from, to;   /* The part of each that holds anything, in slabs. */
    unsigned scattering;  /* A bit for each in which something scatters. */

    float fit;       /* The part of the slab that eight froxels can follow. */
    float scattered; /* About the most light that it scatters to the camera. */
    float rate;      /* The most that a pixel changes for each unit of length at its end. */
} ty_froxel_cells;

/* The veil from the ray's start to the far side of each froxel, were a surface there. */
typedef struct ty_froxel_batch {
    ty_range along;
    const ty_rule *rule;
    ty_float8 radiance[3], through[3];
} ty_froxel_batch;

/* Built for each instruction set. */
typedef struct ty_froxel_kernels {
    /* Fills cells that have their `along` from the march's passages. */
    void (*resample)(const ty_march *march, ty_froxel_cells *cells);

    /* Lights the cells last resampled, and adds them to the march's veil. */
    void (*gather)(ty_march *march, const ty_froxel_cells *cells, ty_froxel_batch *slab);
} ty_froxel_kernels;

TY_DECLARE_KERNELS(ty_froxel_kernels, ty_froxel_kernels);

static inline ty_segment_radiance ty_froxel_batch_integral(const ty_froxel_batch *slab, int cell)
{
    return (ty_segment_radiance){
        ty_rgb_of(slab->radiance[0][cell], slab->radiance[1][cell], slab->radiance[2][cell]),
        ty_rgb_of(slab->through[0][cell], slab->through[1][cell], slab->through[2][cell])};
}

#endif
