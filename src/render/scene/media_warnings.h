/* Warnings about media that are legal, but seldom what their author meant. */
#ifndef TY_RENDER_SCENE_MEDIA_WARNINGS_H
#define TY_RENDER_SCENE_MEDIA_WARNINGS_H

#include "medium/media.h"
#include "render/scene/render_scene.h"

/* Warns once for each source location, however many objects a loop or macro makes there. */
void ty_media_warn(ty_arena *arena, const ty_render_scene *scene, const ty_media *media);

#endif
