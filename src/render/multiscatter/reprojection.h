/* Carries the walks of a key frame over to a later frame of the same world.
 *
 * The sums of each cell and knot stand for light at a mean depth, and so at a point of the world.
 * They are added to the cells in which the later camera sees that point. Media scatter unevenly, so
 * the sums fade out as the direction to the point turns. What was seen by reflection or refraction
 * is not at its point, and is left out. */
#ifndef TY_RENDER_MULTISCATTER_REPROJECTION_H
#define TY_RENDER_MULTISCATTER_REPROJECTION_H

#include "render/multiscatter/cell.h"
#include "render/multiscatter/radiance_cache.h"

/* What a key frame's walks took. */
typedef struct ty_walk_effort {
    double work, walks; /* The second counts only the cells that show anything. */
} ty_walk_effort;

/* Keeps the walks of a filled cache, if its picture is a key frame. */
void ty_walks_keep(const ty_radiance_cache *cache, const ty_cell *cells, ty_walk_effort effort);

/* Adds the key frame's walks to a cache that has been surveyed, and sets each cell's `borrowed` and
 * `covered`. The sums hold for the key frame's knots, environment and deep gain, so those replace
 * the cache's own. Returns all zero if there is nothing to take. */
ty_walk_effort ty_walks_reproject(ty_radiance_cache *cache, ty_cell *cells, ty_pool *pool);

#endif
