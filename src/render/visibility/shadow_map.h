/* A shadow map (Williams 1978) of all the opaque meshes, under a parallel light. A view ray through
 * a forest passes behind thousands of leaves, and reads their shadows far sooner from a map than it
 * can solve for each. */
#ifndef TY_RENDER_VISIBILITY_SHADOW_MAP_H
#define TY_RENDER_VISIBILITY_SHADOW_MAP_H

#include "base/pool.h"
#include "render/scene/render_scene.h"
#include "render/visibility/visibility_function.h"

typedef struct ty_shadow_map ty_shadow_map;

/* Returns NULL if the light is of another kind, or the meshes have too few triangles to gain. */
const ty_shadow_map *ty_shadow_map_make(ty_arena *arena, ty_pool *pool, const ty_solid *world,
                                        const ty_light *light);

/* Whether a part's shadow is in the map. */
bool ty_shadow_map_holds(const ty_shadow_map *map, const ty_solid *part);

/* Whether its texels are fine enough to place shadows on a ray to within a length. */
bool ty_shadow_map_resolves(const ty_shadow_map *map, const ty_ray *ray, double precision);

/* Adds its shadows on a range of such a ray, as means over pieces about that long. Returns whether
 * there were any. */
bool ty_shadow_map_add(const ty_shadow_map *map, const ty_ray *ray, ty_range along,
                       double precision, ty_visibility_function *lit);

#endif
