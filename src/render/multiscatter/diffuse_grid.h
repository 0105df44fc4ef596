/* The light that diffuses through a baked medium from the lights and from emission, in grey.
 *
 * It is solved without noise under the similarity relation, and knows nothing of the sky, of lit
 * surfaces or of walls. It gives the shape of the light; walks give its strength and colour. */
#ifndef TY_RENDER_MULTISCATTER_DIFFUSE_GRID_H
#define TY_RENDER_MULTISCATTER_DIFFUSE_GRID_H

#include "render/multiscatter/lattice_solver.h"
#include "render/walk/walker.h"

/* Each cell is 2 by 2 by 2 voxels of the same level of the volume's grid. */
typedef struct ty_diffuse_level {
    const ty_voxel_level *voxels;
    ty_transport_lattice lattice;
    float *turned; /* While it is solved: what each cell sends of direct light towards the eye. */
    float *to_eye; /* What a unit of scattering in each cell sends towards the eye. */
} ty_diffuse_level;

typedef struct ty_diffuse_grid {
    const ty_volume *volume;
    ty_diffuse_level *levels;
} ty_diffuse_grid;

/* Solves grids whose `volume` is set. `walkers` has a slot for each worker, NULL until used. */
void ty_diffuse_grids_solve(ty_arena *arena, ty_pool *pool, const ty_walk_scene *shared,
                            ty_walker **walkers, ty_diffuse_grid *grids, size_t count);

/* Interpolates one of a level's arrays at a place in the frame. */
static inline float ty_diffuse_level_at(const ty_diffuse_level *level, const float *values,
                                        ty_vec3 place)
{
    const int *size = level->lattice.size;
    int cell[3];
    float part[3];
    for (int i = 0; i < 3; i++) {
        double node =
            (place.at[i] - level->voxels->box.low.at[i]) * level->voxels->per_cell.at[i] / 2 + 0.5;
        node = ty_clamp(node, 0, size[i] - 1.0001);
        cell[i] = (int)node;
        part[i] = (float)(node - cell[i]);
    }
    const float *near = values + ty_voxel_index(size, cell[0], cell[1], cell[2]);
    const float *far = near + ty_voxel_index(size, 0, 0, 1);
    ty_rgba row = ty_rgba_lerp((ty_rgba){near[0], near[1], near[size[1]], near[size[1] + 1]},
                               (ty_rgba){far[0], far[1], far[size[1]], far[size[1] + 1]}, part[2]);
    float low = row[0] + (row[2] - row[0]) * part[0], high = row[1] + (row[3] - row[1]) * part[0];
    return low + (high - low) * part[1];
}

/* What a unit of scattering at a point of the world sends towards the eye. */
float ty_diffuse_grid_to_eye(const ty_diffuse_grid *grid, ty_vec3 point);

/* The mean radiance there of all but the direct light. */
float ty_diffuse_grid_radiance(const ty_diffuse_grid *grid, ty_vec3 point);

#endif
