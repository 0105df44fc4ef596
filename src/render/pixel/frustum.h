/* The pinhole rays of a rectangle of a picture in perspective. */
#ifndef TY_RENDER_PIXEL_FRUSTUM_H
#define TY_RENDER_PIXEL_FRUSTUM_H

#include "geometry/solid.h"
#include "image/pixel.h"
#include "render/scene/camera.h"

typedef struct ty_frustum {
    ty_vec3 apex;
    ty_vec3 corners[4]; /* Directions. */
    ty_vec3 inward[4];  /* The normals of its sides. */
} ty_frustum;

static inline bool ty_camera_has_frustum(const ty_camera *camera)
{
    return camera->settings.projection == TY_PROJECTION_PERSPECTIVE && !camera->bump &&
           !camera->blurred;
}

/* The rectangle is in picture coordinates, with both of its edges. */
ty_frustum ty_frustum_of(const ty_camera *camera, ty_rect area);

/* These return false only if no ray does. */
bool ty_frustum_meets_box(const ty_frustum *rays, const ty_box *box);
bool ty_frustum_meets_part(const ty_frustum *rays, const ty_solid *part);

/* As ty_bvh_search(), for the boxes that the rays may meet. */
bool ty_frustum_search(const ty_frustum *rays, const ty_bvh *bvh,
                       bool (*visit)(void *context, uint32_t item), void *context);

#endif
