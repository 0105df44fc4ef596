/* One tile of a light grid: a square bundle of a bulb's rays, with the running sum of one medium's
 * density along each.
 *
 * A chart gives a point the coordinates (u, v) of its ray and a depth w. A directional bulb has one
 * chart. Any other has one for each face of a cube about it and each octave of depth, scaled so
 * that u and v are lengths at the octave's far end. */
#ifndef TY_RENDER_TRANSMITTANCE_SHADOW_PAGE_H
#define TY_RENDER_TRANSMITTANCE_SHADOW_PAGE_H

#include "render/march/state.h"

enum {
    TY_PAGE_CELLS = 8,
    TY_PAGE_NODES = TY_PAGE_CELLS + 1,
    TY_PAGE_RAYS = TY_PAGE_NODES * TY_PAGE_NODES,

    /* Planes of nodes crowd about the camera's depth; this many reach from there to infinity. */
    TY_PAGE_REACH = 512,
};

/* All that a tile's content depends on. */
typedef struct ty_shadow_page_key {
    uint32_t medium, light_point;
    int16_t face;   /* 2 * axis, plus 1 on the negative side. */
    int16_t octave; /* The chart ends at a depth of 2^octave. */
    int32_t level;  /* A cell is 2^-level of the medium's root cell. */
    int64_t u, v;   /* In tiles. */
} ty_shadow_page_key;

typedef struct ty_shadow_page {
    ty_shadow_page_key key;
    const struct ty_shadow_page *next; /* In its table's bucket. */
    bool coarse;                       /* Interpolating in it misses the tolerance. */

    /* Where the container's wall slants too steeply for level planes, each ray counts its depth
     * from its own entry, which is `base` plus this. Otherwise NULL. */
    const float *entries;
    double base;

    /* Plane k lies where ty_shadow_page_warp(w) is start + k / per_plane. */
    double centre, per_reach, start, per_plane;
    int last_plane;

    /* Each plane's sums, ray by ray and channel by channel, start at values[starts[k]]. Planes with
     * nothing between them share theirs. NULL if there is nothing at all. */
    const uint32_t *starts;
    const float *values;
    size_t bytes;
} ty_shadow_page;

static inline double ty_shadow_page_root_cell(const ty_medium *medium)
{
    return medium->panel / 6;
}

static inline double ty_shadow_page_warp(const ty_shadow_page *page, double depth)
{
    double offset = depth - page->centre;
    return offset / (1 + fabs(offset) * page->per_reach);
}

/* The tile is allocated from `arena`. */
ty_shadow_page *ty_shadow_page_build(ty_arena *arena, ty_media_cursor *cursor,
                                     const ty_medium *medium, const ty_light_point *light_point,
                                     const ty_shadow_page_key *key);

#endif
