/* Compiles a scene graph into the scene that is rendered. */
#ifndef TY_RENDER_SCENE_PREPARE_H
#define TY_RENDER_SCENE_PREPARE_H

#include "render/scene/render_scene.h"

/* Prepares everything but the media. `graph` and `stats` must outlive the result. */
ty_render_scene *ty_render_scene_prepare(ty_arena *arena, const ty_scene *graph,
                                         const ty_render_options *options, ty_stats *stats);

#endif
