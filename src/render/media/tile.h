/* One tile of a light grid: a square bundle of a bulb's rays, with the running sum of one volume's
 * density along each.
 *
 * A chart gives a point the coordinates (u, v) of its ray and a depth w. A directional bulb has one
 * chart. Any other has one for each face of a cube about it and each octave of depth, scaled so
 * that u and v are lengths at the octave's far end. */
#ifndef TY_RENDER_MEDIA_TILE_H
#define TY_RENDER_MEDIA_TILE_H

#include "render/media/state.h"

enum {
    TY_TILE_CELLS = 8,
    TY_TILE_NODES = TY_TILE_CELLS + 1,
    TY_TILE_RAYS = TY_TILE_NODES * TY_TILE_NODES,

    /* Planes of nodes crowd about the camera's depth; this many reach from there to infinity. */
    TY_TILE_REACH = 512,
};

/* All that a tile's content depends on. */
typedef struct ty_tile_key {
    uint32_t volume, bulb;
    int16_t face;   /* 2 * axis, plus 1 on the negative side. */
    int16_t octave; /* The chart ends at a depth of 2^octave. */
    int32_t level;  /* A cell is 2^-level of the volume's root cell. */
    int64_t u, v;   /* In tiles. */
} ty_tile_key;

typedef struct ty_tile {
    ty_tile_key key;
    const struct ty_tile *next; /* In its table's bucket. */
    bool coarse;                /* Interpolating in it misses the tolerance. */

    /* Where the vessel's wall slants too steeply for level planes, each ray counts its depth from
     * its own entry, which is `base` plus this. Otherwise NULL. */
    const float *entries;
    double base;

    /* Plane k lies where ty_tile_squeeze(w) is start + k / per_plane. */
    double centre, per_reach, start, per_plane;
    int last_plane;

    /* Each plane's sums, ray by ray and channel by channel, start at values[starts[k]]. Planes with
     * nothing between them share theirs. NULL if there is nothing at all. */
    const uint32_t *starts;
    const float *values;
    size_t bytes;
} ty_tile;

static inline double ty_tile_root_cell(const ty_volume *volume)
{
    return volume->panel / 6;
}

static inline double ty_tile_squeeze(const ty_tile *tile, double depth)
{
    double offset = depth - tile->centre;
    return offset / (1 + fabs(offset) * tile->per_reach);
}

/* The tile is allocated from `arena`. */
ty_tile *ty_tile_build(ty_arena *arena, ty_media_cursor *cursor, const ty_volume *volume,
                       const ty_bulb *bulb, const ty_tile_key *key);

#endif
