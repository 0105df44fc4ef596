/* Fills the cells of a diffuse grid with their extinction, and with the light that they send of the
 * lights and of emission. */
#ifndef TY_RENDER_MULTISCATTER_DIFFUSE_SOURCES_H
#define TY_RENDER_MULTISCATTER_DIFFUSE_SOURCES_H

#include "render/multiscatter/diffuse_grid.h"

#define ty_diffuse_sources_find TY_KERNEL(ty_diffuse_sources_find)

/* One plane of a level's cells, at a z. */
typedef struct ty_diffuse_slice {
    const ty_diffuse_grid *grid;
    const ty_diffuse_level *level;
    int z;
} ty_diffuse_slice;

/* In the frame. Cell 1 is the first within the border. */
static inline ty_vec3 ty_diffuse_cell_centre(const ty_diffuse_level *level, int x, int y, int z)
{
    return ty_add(level->voxels->box.low,
                  ty_mul(level->lattice.cell, ty_vec(x - 0.5, y - 0.5, z - 0.5)));
}

/* The directions in which the camera sees eight points. */
TY_INLINE ty_vec8 ty_sight_directions(const ty_camera *camera, const ty_nodes *points)
{
    ty_vec8 away = ty_nodes_from(points, camera->settings.location);
    if (!(camera->pixel_spread > 0))
        return ty_vec8_vector(camera->ahead);
    return ty_vec8_scale(away, 1 / ty_float8_sqrt(ty_vec8_dot(away, away) + 1e-30f));
}

/* Sets the lattice's `sigma_t` and `source`. It leaves what each cell sends of that towards the eye
 * in the level's TY_DIFFUSE_TO_EYE. */
void ty_diffuse_sources_find(ty_stream *stream, const ty_diffuse_slice *slice);

#endif
