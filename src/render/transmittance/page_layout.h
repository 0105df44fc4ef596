/* The layout of one page of a deep shadow map: a square grid of a light's rays, with one medium's
 * column density along each, stored at a series of depth slices.
 *
 * Light space gives a point the coordinates (u, v) of its ray and a depth w. A directional light
 * has one orthographic projection. Any other has a perspective one for each face of a cube about it
 * and each octave of depth, scaled so that u and v are lengths at the octave's far end. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_LAYOUT_H
#define TY_RENDER_TRANSMITTANCE_PAGE_LAYOUT_H

#include "render/transmittance/state.h"

enum {
    TY_PAGE_CELLS = 8,
    TY_PAGE_NODES = TY_PAGE_CELLS + 1,
    TY_PAGE_RAYS = TY_PAGE_NODES * TY_PAGE_NODES,

    /* Slices are closest together at the camera's depth. This many reach from there to infinity. */
    TY_PAGE_SLICES_PER_SIDE = 512,
};

/* Everything that a page's content depends on. */
typedef struct ty_shadow_page_key {
    uint32_t medium, light_point;
    int16_t face;   /* 2 * axis, plus 1 on the negative side. */
    int16_t octave; /* The projection ends at a depth of 2^octave. */
    int32_t level;  /* A cell is 2^-level of the medium's root cell. */
    int64_t u, v;   /* In pages. */
} ty_shadow_page_key;

typedef struct ty_shadow_page {
    ty_shadow_page_key key;
    const struct ty_shadow_page *next; /* In its table's bucket. */
    bool coarse;                       /* It misses the tolerance. Not judged below level 0. */

    /* Where the container's boundary is too steep for flat slices, each ray measures depth from
     * where it enters, which is `base` plus its element of this. Otherwise NULL. */
    const float *entries;
    double base;

    /* Slice k lies where ty_shadow_page_warp(w) is start + k / slice_rate. */
    double centre, warp_rate, start, slice_rate;
    int last_slice;

    /* The column densities of slice k, by ray and then channel, start at values[starts[k]]. Slices
     * with empty space between them share their values. NULL if the page is empty. */
    const uint32_t *starts;
    const float *values;
    size_t bytes;
} ty_shadow_page;

static inline double ty_shadow_page_root_cell(const ty_medium *medium)
{
    return medium->step.panel / 6;
}

static inline double ty_shadow_page_warp(const ty_shadow_page *page, double depth)
{
    double offset = depth - page->centre;
    return offset / (1 + fabs(offset) * page->warp_rate);
}

#endif
