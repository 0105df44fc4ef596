/* Renders a scene graph to pixels. */
#ifndef TY_RENDER_RENDER_H
#define TY_RENDER_RENDER_H

#include "base/pool.h"
#include "base/stats.h"
#include "image/pixel.h"
#include "render/scene/options.h"

struct ty_scene;

/* Receives the picture tile by tile, so that it is never held whole in floats. */
typedef struct ty_film {
    /* Is called concurrently on the workers' threads, in nearly top-down order. It may fail through
     * `worker->errors`. */
    void (*take)(void *context, const ty_film_tile *tile, ty_worker *worker);

    /* Whether to render this part of a tile. If NULL, all are rendered. */
    bool (*wants)(void *context, ty_rect area);

    void *context;

    /* Unless NULL, it is set before the first tile is taken, and even if none is wanted. */
    ty_sunlight *sun;
} ty_film;

/* Renders the scene onto the film and adds rows to `stats`. Working memory comes from `arena`, and
 * errors go to its error context. */
void ty_render(ty_arena *arena, const struct ty_scene *graph, const ty_render_options *options,
               const ty_film *film, ty_stats *stats);

/* These do only as much of that as a key frame needs to keep its shadow maps, which start empty,
 * and its walks. */
void ty_render_key_shadows(ty_arena *arena, const struct ty_scene *graph,
                           const ty_render_options *options);
void ty_render_key_walks(ty_arena *arena, const struct ty_scene *graph,
                         const ty_render_options *options);

#endif
