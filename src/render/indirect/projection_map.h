/* The photon rays that a light emits towards a target's box. They are the cells of a quadtree that
 * is finest near the camera, so a sea needs few more photons than a pond. */
#ifndef TY_RENDER_INDIRECT_PROJECTION_MAP_H
#define TY_RENDER_INDIRECT_PROJECTION_MAP_H

#include "render/scene/render_scene.h"

/* The spacing that photons are to have. */
typedef struct ty_spacing {
    const ty_camera *camera;
    double pixels; /* In pixels. */
    double least;  /* A lower limit, in scene units. */
} ty_spacing;

static inline double ty_spacing_at(const ty_spacing *spacing, ty_vec3 point)
{
    return ty_max(spacing->least, spacing->pixels * ty_camera_pixel_size(spacing->camera, point));
}

typedef struct ty_photon_ray {
    ty_ray ray;
    float area; /* Its cell's solid angle, or its area if the light is directional. */
    uint32_t light, target;
} ty_photon_ray;

typedef struct ty_photon_rays {
    TY_LIST(ty_photon_ray) list;
    size_t most; /* No more rays are added once there are more than this. */
} ty_photon_rays;

/* The box must be finite. `pattern` gives the indices of the light and the target. */
void ty_projection_map_add(ty_arena *arena, const ty_light *light, ty_box box,
                           const ty_spacing *spacing, ty_photon_ray pattern, ty_photon_rays *rays);

#endif
