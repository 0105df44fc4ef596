/* The rays of a mesh_camera. */
#ifndef TY_RENDER_SCENE_MESH_CAMERA_H
#define TY_RENDER_SCENE_MESH_CAMERA_H

#include "scene/camera.h"

typedef struct ty_mesh_rays ty_mesh_rays;

const ty_mesh_rays *ty_mesh_rays_prepare(ty_arena *arena, const ty_camera_settings *settings,
                                         int width, int height);

/* One of the rays at a place in the picture. Returns false if no face is there. */
bool ty_mesh_camera_ray(const ty_mesh_rays *camera, double x, double y, int number, ty_ray *ray);

#endif
