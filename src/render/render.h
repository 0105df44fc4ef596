/* From a scene graph to pixels. */
#ifndef TY_RENDER_RENDER_H
#define TY_RENDER_RENDER_H

#include "base/pool.h"
#include "base/simd.h"
#include "base/stats.h"
#include "image/pixel.h"

struct ty_scene;

/* Takes the picture piece by piece, so that it is never held whole in floats. */
typedef struct ty_film {
    /* Called on the workers' threads, and may fail through `worker->error context`. Calls overlap,
     * in nearly top-down order. */
    void (*take)(void *context, const ty_film_tile *film_tile, ty_worker *worker);

    /* Whether the part of the region in one tile is to be rendered. NULL wants all. */
    bool (*wants)(void *context, ty_rect area);

    void *context;
} ty_film;

/* The least of POV-Ray's levels of quality that shows each thing. */
enum {
    TY_QUALITY_LIGHTS = 2,
    TY_QUALITY_SHADOWS = 4,
    TY_QUALITY_AREA_LIGHTS = 5,
    TY_QUALITY_PATTERNS = 6,    /* And what is behind clear surfaces. */
    TY_QUALITY_REFLECTIONS = 8, /* And bumps. */
    TY_QUALITY_FULL = 9
};

typedef enum ty_antialias_method {
    TY_ANTIALIAS_OFF,
    TY_ANTIALIAS_GRID,     /* Sampling_Method=1 */
    TY_ANTIALIAS_RECURSIVE /* Sampling_Method=2 */
} ty_antialias_method;

enum { TY_ANTIALIAS_MAX_DEPTH = 9 };

typedef struct ty_antialias {
    ty_antialias_method method;
    int depth; /* From 1 to TY_ANTIALIAS_MAX_DEPTH. */
    double threshold, gamma;
    double jitter; /* Jitter_Amount, or 0 for none. */
} ty_antialias;

typedef enum ty_integrator {
    TY_INTEGRATOR_ADAPTIVE,
    TY_INTEGRATOR_FROXEL,
    TY_INTEGRATOR_PATH
} ty_integrator;

typedef struct ty_render_options {
    int width, height;
    ty_rect region; /* The part to render, within the picture; all zero for the whole. */
    size_t threads; /* 0 for one on each processor. */
    ty_simd simd;
    ty_integrator integrator;
    double tolerance; /* The error that media aim for. */
    int samples;      /* Paths for each pixel, for the path tracer. */
    ty_antialias antialias;
    int quality;
    bool alpha, aovs;
    ty_log log;
} ty_render_options;

/* POV-Ray's defaults, the best instruction set, and a silent log. */
ty_render_options ty_render_defaults(void);

/* Renders the scene onto the film and adds rows to `stats`. Working
 * memory comes from `arena`, and faults go to its error context. */
void ty_render(ty_arena *arena, const struct ty_scene *graph, const ty_render_options *options,
               const ty_film *film, ty_stats *stats);

#endif
