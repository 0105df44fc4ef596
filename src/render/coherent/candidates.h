/* Lists the parts of the world that a bundle of rays may meet, so that the BVH is searched once
 * for all of them. */
#ifndef TY_RENDER_COHERENT_CANDIDATES_H
#define TY_RENDER_COHERENT_CANDIDATES_H

#include "render/pixel/frustum.h"
#include "render/scene/render_scene.h"
#include "render/stream/simple_solid.h"

enum { TY_MOST_CANDIDATES = 24 };

/* A part that is not simple has no leaves. A simple one has only the holes that the rays may meet.
 */
typedef struct ty_candidates {
    int count;
    ty_simple_solid items[TY_MOST_CANDIDATES];
} ty_candidates;

/* One thread's descriptions of the parts that it has met lately. */
typedef struct ty_part_cache ty_part_cache;

ty_part_cache *ty_part_cache_create(ty_arena *arena, const ty_render_scene *scene);

/* Forgets them all if they have grown many. Candidates are valid until then. */
void ty_part_cache_trim(ty_part_cache *cache);

/* These return false if there are too many. The first is for camera rays. */
bool ty_candidates_in_view(ty_part_cache *cache, const ty_frustum *rays, ty_candidates *found);

/* For the shadow rays from the points of a box to a light. */
bool ty_candidates_in_shaft(ty_part_cache *cache, ty_box points, const ty_light *light,
                            ty_candidates *found);

#endif
