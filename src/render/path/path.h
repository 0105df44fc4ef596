/* The reference path tracer, as the rest of the renderer sees it. Every result is an unbiased Monte
 * Carlo estimate. It uses the prepared media, but none of their caches or tolerances. */
#ifndef TY_RENDER_PATH_PATH_H
#define TY_RENDER_PATH_PATH_H

#include "render/path/state.h"

const ty_path_scene *ty_paths_prepare(ty_arena *arena, const ty_render_scene *scene,
                                      const ty_media *media, const ty_media_light *media_lights);

/* The result lives in the worker's persistent arena. */
ty_paths *ty_paths_create(const ty_path_scene *shared, ty_worker *worker);

/* The table for a tracer on the same thread. Each call spends the tracer's `path_count`. */
ty_tracer_media ty_paths_tracer_media(ty_paths *paths);

/* Adds one thread's counts to the table. */
void ty_paths_report(const ty_paths *paths, ty_stats *stats);

#endif
