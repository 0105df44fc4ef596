/* What the three passes share. */
#ifndef TY_RENDER_MEDIA_STATE_H
#define TY_RENDER_MEDIA_STATE_H

#include <stdatomic.h>

#include "render/media/bulb.h"
#include "render/media/media.h"
#include "render/shadow/shadow.h"
#include "render/stage.h"

/* The tolerance at which the constants of the passes were chosen. */
#define TY_USUAL_TOLERANCE 0.004

/* A segment that lights something else has so many times the tolerance, and this blur. */
enum { TY_INDIRECT_SLACK = 8, TY_INDIRECT_BLUR = 16 };

struct ty_media {
    const ty_stage *stage;
    ty_rule gauss, even;
    ty_setting setting;
    const struct ty_media_kernels *kernels;

    /* Resolve. */
    float brightness; /* Of the brightest lamp that lights media. */
    TY_LIST(ty_vessel) vessels;
    ty_bvh bvh;
    const ty_vessel **casters; /* Of shadows: the vessels, but a crowd of them is one. */
    ty_bvh caster_bvh;

    /* Light. */
    const ty_fixture *fixtures; /* In the order of the stage's lamps. */
    ty_shadows *shadows;        /* NULL if nothing scatters. */
    struct ty_tile_table *tiles;
    double finest_cell;     /* Of a light grid, in pixels. */
    int finest_noisy_level; /* Of a light grid. Noise would refine it without end. */
    bool dims;              /* Some vessel casts a shadow. */
    bool scatters;
    bool diffuses; /* Some volume scatters light more than once. */

    /* Gather. */
    const struct ty_lattice_plan *plan; /* NULL if every ray is gathered. */
    int spacing;                        /* Pixels between the finest nodes of the lattice. */
    double froxel_width;                /* In pixels; 0 unless the integrator is the froxel one. */
};

typedef struct ty_media_counts {
    size_t bricks, baked, points, segments, gathered, panels, rejected, densities, margins, lookups,
        tiles, tile_samples, tile_bytes;
    double gather_seconds, tile_seconds;
} ty_media_counts;

struct ty_media_cursor {
    const ty_media *media;
    ty_worker *worker;
    ty_arena *scratch; /* Rewound after each ray. */
    ty_probe probe;
    ty_shadow_cursor *shadows;
    struct ty_froxel_grid *grid; /* NULL for any other integrator. */
    struct ty_tile_cursor *tiles;
    struct ty_lattice *lattice;

    /* Light grids are read with cells `blur` times as large as the picture needs, and no smaller
     * than `least_cell`. */
    double blur, least_cell;

    /* It is finding ambient light: every segment is TY_SIGHT_AMBIENT, and misses the volumes whose
     * own is not yet known. */
    bool probing;
    ty_media_counts counts;
};

#endif
