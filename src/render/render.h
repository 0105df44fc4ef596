/* From a scene graph to pixels. */
#ifndef TY_RENDER_RENDER_H
#define TY_RENDER_RENDER_H

#include "base/pool.h"
#include "base/simd.h"
#include "image/pixel.h"
#include "render/stats.h"

struct ty_scene;

/* Tiles are squares of this many pixels, aligned to the top left of the whole picture. */
enum { TY_TILE_SIZE = 64 };

/* Columns left to right - 1 of rows top to bottom - 1. */
typedef struct ty_rect {
    int left, top, right, bottom;
} ty_rect;

/* Takes the picture piece by piece, so that it is never held whole in floats. All three functions
 * are called on the workers' threads, and may fail through `worker->trap`. */
typedef struct ty_film {
    /* Takes the pixels of `area`, row after row with no gaps. Calls overlap, in any order. */
    void (*tile)(void *context, ty_rect area, const ty_pixel *pixels, ty_worker *worker);

    /* Called once tile() has returned for every tile of a row of tiles, which is `area`. Calls
     * overlap, in nearly top-down order. May be NULL. */
    void (*band)(void *context, ty_rect area, ty_worker *worker);

    /* Called after each piece of work, one call at a time. Returns false to cancel. May be NULL. */
    bool (*progress)(void *context, size_t done, size_t count);

    void *context;
} ty_film;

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
    bool alpha;
    ty_log log;
} ty_render_options;

/* POV-Ray's defaults, the best instruction set, and a silent log. */
ty_render_options ty_render_defaults(void);

/* Renders the scene onto the film and adds rows to `stats`. Returns false if the film cancelled.
 * Working memory comes from `arena`, and faults go to its trap. */
bool ty_render(ty_arena *arena, const struct ty_scene *scene, const ty_render_options *options,
               const ty_film *film, ty_stats *stats);

#endif
