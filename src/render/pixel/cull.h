/* The few parts of the world that the camera's rays can meet in one piece of the picture. */
#ifndef TY_RENDER_PIXEL_CULL_H
#define TY_RENDER_PIXEL_CULL_H

#include "render/scene/render_scene.h"

enum { TY_CULL_MOST_PARTS = 4 /* More are found sooner through the world's own tree. */ };

typedef struct ty_cull {
    ty_solid some;
    ty_solid parts[TY_CULL_MOST_PARTS]; /* Copies, in the world's order. */
} ty_cull;

/* Returns a solid in which every pinhole ray of the area, or of the pixels next to it, meets what
 * it does in the scene's world. That is the world itself, or else lies in `cull`. */
const ty_solid *ty_cull_world(ty_cull *cull, const ty_render_scene *scene, ty_rect area);

#endif
