/* Follows a ray through all the levels of a voxel grid. */
#ifndef TY_RENDER_WALK_VOXEL_RAY_H
#define TY_RENDER_WALK_VOXEL_RAY_H

#include "render/walk/voxel_steps.h"

/* Stores the parts of `along` that are in the grid, and returns how many there are. */
int ty_voxel_grid_clip(const ty_voxel_grid *grid, const ty_ray *ray, ty_range along,
                       ty_range parts[2]);

/* The ray is cut into runs, each straight and in one level. */
typedef struct ty_voxel_ray {
    const ty_voxel_grid *grid;
    const ty_ray *ray;

    const ty_voxel_level *level;
    double start;
    float length;
    ty_voxel_steps steps; /* From the start of the run. */
} ty_voxel_ray;

/* The ray must be in the grid at t. The ray must outlive the result. */
void ty_voxel_ray_start(ty_voxel_ray *own, const ty_voxel_grid *grid, const ty_ray *ray, double t);

static inline float ty_voxel_ray_density(const ty_voxel_ray *own)
{
    return (float)ty_max(own->level->values[own->steps.index], 0);
}

static inline ty_rgba ty_voxel_ray_tint(const ty_voxel_ray *own)
{
    return own->level->tints ? ty_rgba_of(&own->level->tints[own->steps.index]) : ty_rgba_all(1);
}

/* Where the current voxel ends. */
static inline double ty_voxel_ray_until(const ty_voxel_ray *own)
{
    return own->start + ty_min(own->steps.leaves, own->length);
}

/* Collisions happen at `rate` times the density, plus `rest`. */
typedef struct ty_collision_rates {
    float rate, rest;
} ty_collision_rates;

/* Goes from the start of `along` until an optical `*depth` is used up, or `along` is. Returns the
 * distance reached, and leaves what remains of the depth. */
double ty_voxel_ray_advance(ty_voxel_ray *own, ty_range along, ty_collision_rates rates,
                            float *depth);

/* Moves on to the voxel that begins at ty_voxel_ray_until(). */
void ty_voxel_ray_next(ty_voxel_ray *own);

#endif
