/* A scene, prepared for random walks. */
#ifndef TY_RENDER_WALK_WALK_SCENE_H
#define TY_RENDER_WALK_WALK_SCENE_H

#include "render/walk/clear_sky.h"

/* It is immutable, and shared by all threads. */
typedef struct ty_walk_scene {
    const ty_render_scene *scene;
    const ty_volumes *volumes;
    const ty_media_light *lights;
    const ty_clear_sky *clear_sky; /* May be NULL. */
    float scaling, widest;         /* How soon walks widen their lobes, and how far. */
} ty_walk_scene;

#endif
