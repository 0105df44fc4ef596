/* The rays that a light shoots at a box. They are the cells of a quadtree that is finest where the
 * picture shows the box largest, so a sea takes little more than a pond. */
#ifndef TY_RENDER_INDIRECT_PROJECTION_MAP_H
#define TY_RENDER_INDIRECT_PROJECTION_MAP_H

#include "render/scene/render_scene.h"

/* How far apart photons are to be. */
typedef struct ty_spacing {
    const ty_camera *camera;
    double pixels; /* So many, */
    double least;  /* but no closer than this. */
} ty_spacing;

static inline double ty_spacing_at(const ty_spacing *spacing, ty_vec3 point)
{
    return ty_max(spacing->least, spacing->pixels * ty_camera_pixel_size(spacing->camera, point));
}

typedef struct ty_photon_ray {
    ty_ray ray;
    float area; /* At a distance of 1 from a point light. */
    uint32_t light, target;
} ty_photon_ray;

typedef struct ty_photon_rays {
    TY_LIST(ty_photon_ray) list;
    size_t most; /* Aiming stops when there are more. */
} ty_photon_rays;

/* The box must be finite. `pattern` gives the light and the target. */
void ty_projection_map_add(ty_arena *arena, const ty_light *light, ty_box box,
                           const ty_spacing *spacing, ty_photon_ray pattern, ty_photon_rays *shots);

#endif
