/* Eight froxels in a row along one ray, and the three passes over them. */
#ifndef TY_RENDER_FROXEL_SLAB_H
#define TY_RENDER_FROXEL_SLAB_H

#include "render/media/panel.h"

/* The media, resampled. A froxel is as deep as its node's weight in the march's rule. */
typedef struct ty_cells {
    ty_range along;
    ty_octet depth[3];   /* Optical, across each. */
    ty_octet peak[3];    /* That of the peaks; see lobe.h. */
    ty_octet emitted[3]; /* By each, before it is dimmed. */
    ty_octet from, to;   /* The part of each that holds anything, in slabs. */
    unsigned scattering; /* A bit for each in which something scatters. */

    float fit;       /* The part of the slab that eight froxels can follow. */
    float scattered; /* About the most light that it scatters to the camera. */
    float rate;      /* The most that a pixel changes for each unit of length at its end. */
} ty_cells;

/* The veil from the ray's start to the far side of each froxel, were a surface there. */
typedef struct ty_slab {
    ty_range along;
    const ty_rule *rule;
    ty_octet glow[3], through[3];
} ty_slab;

/* Built for each instruction set. */
typedef struct ty_froxel_kernels {
    /* Fills cells that have their `along` from the march's passages. */
    void (*resample)(const ty_march *march, ty_cells *cells);

    /* Lights the cells last resampled, and adds them to the march's veil. */
    void (*gather)(ty_march *march, const ty_cells *cells, ty_slab *slab);
} ty_froxel_kernels;

TY_DECLARE_KERNELS(ty_froxel_kernels, ty_froxel_kernels);

static inline ty_veil ty_slab_veil(const ty_slab *slab, int cell)
{
    return (ty_veil){
        ty_rgb_of(slab->glow[0][cell], slab->glow[1][cell], slab->glow[2][cell]),
        ty_rgb_of(slab->through[0][cell], slab->through[1][cell], slab->through[2][cell])};
}

#endif
