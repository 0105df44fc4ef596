/* Tentative collisions along a ray. Each medium has its own stream of them, at a rate that its
 * bounds give, so overlapping media need no common majorant. */
#ifndef TY_RENDER_PATH_COLLISION_H
#define TY_RENDER_PATH_COLLISION_H

#include "render/path/state.h"

typedef struct ty_collision {
    const ty_path_medium *matter;
    double distance;

    /* The density over the rate: a coefficient times this is its part in the collision. */
    ty_rgba share;
} ty_collision;

void ty_collisions_begin(ty_paths *paths, const ty_ray *ray, double reach, unsigned hidden);

/* Finds the next, or returns false. Channels in which `weight` is 0 are left out of account. */
bool ty_collisions_next(ty_paths *paths, const ty_ray *ray, ty_rgba weight, ty_collision *found);

#endif
