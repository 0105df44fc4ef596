/* The rays of a mesh_camera. */
#ifndef TY_RENDER_MESH_VIEW_H
#define TY_RENDER_MESH_VIEW_H

#include "scene/camera.h"

typedef struct ty_mesh_view ty_mesh_view;

const ty_mesh_view *ty_mesh_view_prepare(ty_arena *arena, const ty_camera *camera, int width,
                                         int height);

/* One of the rays at a place in the picture. Returns false if no face is there. */
bool ty_mesh_view_ray(const ty_mesh_view *view, double x, double y, int number, ty_ray *ray);

#endif
