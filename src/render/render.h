/* From a scene graph to pixels. */
#ifndef TY_RENDER_RENDER_H
#define TY_RENDER_RENDER_H

#include "base/pool.h"
#include "base/stats.h"
#include "image/pixel.h"
#include "render/scene/options.h"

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

/* Renders the scene onto the film and adds rows to `stats`. Working
 * memory comes from `arena`, and faults go to its error context. */
void ty_render(ty_arena *arena, const struct ty_scene *graph, const ty_render_options *options,
               const ty_film *film, ty_stats *stats);

#endif
