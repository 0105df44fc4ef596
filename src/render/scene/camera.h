/* The camera, prepared for one picture. Picture coordinates are continuous: they run from (0, 0) at
 * the top left corner to (width, height), and may go beyond. */
#ifndef TY_RENDER_SCENE_CAMERA_H
#define TY_RENDER_SCENE_CAMERA_H

#include "field/field.h"
#include "render/scene/mesh_camera.h"

typedef struct ty_camera {
    ty_camera_settings settings;
    const ty_bump *bump;                        /* The camera's normal, or NULL. */
    const ty_field *bokeh;                      /* NULL for a round lens. */
    const ty_mesh_rays *mesh;                   /* NULL for any other projection. */
    const ty_field *location[3], *direction[3]; /* See ty_user_camera. */
    double reach;                               /* How far the camera sees. */
    ty_vec3 right, up, ahead;                   /* The camera's vectors at unit length. */
    double per_column, per_row;
    bool moves_origin; /* Pinhole rays do not all start at the camera's location. */
    bool blurred;      /* It has focal blur, or several meshes for a pixel. */

    /* A pixel at the picture's centre is pixel_width + pixel_spread * distance across. */
    double pixel_width, pixel_spread;
} ty_camera;

ty_camera ty_camera_prepare(ty_arena *arena, ty_compiler *compiler,
                            const ty_camera_settings *settings, int width, int height);

/* A direction in perspective, of any length. Each of u and v runs from -1/2 to 1/2 across the
 * picture. */
static inline ty_vec3 ty_camera_perspective(const ty_camera_settings *settings, double u, double v)
{
    return ty_step(ty_step(settings->direction, settings->right, u), settings->up, v);
}

/* The pinhole ray. Returns false where the projection has none. */
bool ty_camera_ray(const ty_camera *camera, double x, double y, ty_ray *ray);

/* The width of a pixel at a point, in scene units. */
static inline double ty_camera_pixel_size(const ty_camera *camera, ty_vec3 point)
{
    return camera->pixel_width +
           camera->pixel_spread * ty_length(ty_sub(point, camera->settings.location));
}

#endif
