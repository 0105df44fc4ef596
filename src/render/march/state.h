/* What the three passes share. */
#ifndef TY_RENDER_MARCH_STATE_H
#define TY_RENDER_MARCH_STATE_H

#include <stdatomic.h>

#include "render/march/marcher.h"
#include "render/scene/render_scene.h"
#include "render/transmittance/media_light.h"
#include "render/visibility/visibility.h"

/* A segment that lights something else has so many times the tolerance, and this blur. */
enum { TY_INDIRECT_SLACK = 8, TY_INDIRECT_BLUR = 16 };

struct ty_media {
    const ty_render_scene *scene;
    ty_rule gauss, even;
    ty_sampling_context sampling;
    const struct ty_media_kernels *kernels;

    /* Resolve. */
    float brightness; /* Of the brightest light that lights media. */
    TY_LIST(ty_container) containers;
    ty_bvh bvh;
    const ty_container **casters; /* Of shadows: the containers, but a crowd of them is one. */
    ty_bvh caster_bvh;

    /* Light. */
    const ty_media_light *media_lights; /* In the order of the scene's lights. */
    ty_visibility *shadows;             /* NULL if nothing scatters. */
    struct ty_page_table *pages;
    double finest_cell;     /* Of a light grid, in pixels. */
    int finest_noisy_level; /* Of a light grid. Noise would refine it without end. */
    bool dims;              /* Some container casts a shadow. */
    bool scatters;
    bool multiple_scattering; /* Some medium scatters light more than once. */

    /* Gather. */
    const struct ty_screen_plan *plan; /* NULL if every ray is gathered. */
    int spacing;                       /* Pixels between the finest nodes of the lattice. */
    double froxel_width;               /* In pixels; 0 unless the integrator is the froxel one. */
};

typedef struct ty_media_counts {
    size_t bricks, baked, points, segments, gathered, panels, rejected, densities, margins, lookups,
        pages, page_samples, page_bytes;
    double gather_seconds, page_seconds;
} ty_media_counts;

struct ty_media_cursor {
    const ty_media *media;
    ty_worker *worker;
    ty_arena *scratch; /* Rewound after each ray. */
    ty_probe probe;
    ty_visibility_thread *shadows;
    struct ty_froxel_grid *grid; /* NULL for any other integrator. */
    struct ty_page_table_thread *pages;
    struct ty_screen_cache *screen_cache;

    /* Light grids are read with cells `blur` times as large as the picture needs, and no smaller
     * than `least_cell`. */
    double blur, least_cell;

    /* It is finding ambient light: every segment is TY_RAY_INDIRECT, and misses the media whose
     * own is not yet known. */
    bool probing;
    ty_media_counts counts;
};

#endif
