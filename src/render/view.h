/* The camera, prepared for one picture. Picture coordinates are continuous: they run from (0, 0) at
 * the top left corner to (width, height), and may go beyond. */
#ifndef TY_RENDER_VIEW_H
#define TY_RENDER_VIEW_H

#include "field/field.h"
#include "render/mesh_view.h"

typedef struct ty_view {
    ty_camera camera;
    const ty_bump *bump;      /* The camera's normal, or NULL. */
    const ty_field *bokeh;    /* NULL for a round lens. */
    const ty_mesh_view *mesh; /* NULL for any other projection. */
    double reach;             /* How far the camera sees. */
    ty_vec3 right, up, ahead; /* The camera's vectors at unit length. */
    double per_column, per_row;
    bool moves_origin; /* Pinhole rays do not all start at the camera's location. */
    bool blurred;      /* It has focal blur, or several meshes for a pixel. */

    /* A pixel at the picture's centre is pixel_width + pixel_spread * distance across. */
    double pixel_width, pixel_spread;
} ty_view;

ty_view ty_view_prepare(ty_arena *arena, ty_compiler *compiler, const ty_camera *camera, int width,
                        int height);

/* The pinhole ray. Returns false where the projection has none. */
bool ty_view_ray(const ty_view *view, double x, double y, ty_ray *ray);

/* The world size of a pixel at a point. */
static inline double ty_view_pixel_size(const ty_view *view, ty_vec3 point)
{
    return view->pixel_width + view->pixel_spread * ty_length(ty_sub(point, view->camera.location));
}

#endif
