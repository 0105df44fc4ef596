/* Frustum culling of the world for the camera rays of one tile. */
#ifndef TY_RENDER_PIXEL_CULL_H
#define TY_RENDER_PIXEL_CULL_H

#include "render/scene/render_scene.h"

enum { TY_CULL_MOST_PARTS = 4 /* Beyond this, the world's BVH is faster. */ };

typedef struct ty_cull {
    ty_solid culled;
    ty_solid parts[TY_CULL_MOST_PARTS]; /* Copies, in the world's order. */
} ty_cull;

/* Returns a solid that gives the same hits as the world for every pinhole ray of the area and of
 * the pixels next to it. It is either the world itself or stored in `cull`. */
const ty_solid *ty_cull_world(ty_cull *cull, const ty_render_scene *scene, ty_rect area);

#endif
