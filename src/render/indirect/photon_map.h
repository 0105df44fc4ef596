/* Photons at rest, in a k-d tree, and the light that the nearest of them stand for (Jensen 1996).
 */
#ifndef TY_RENDER_INDIRECT_PHOTON_MAP_H
#define TY_RENDER_INDIRECT_PHOTON_MAP_H

#include "base/arena.h"
#include "base/box.h"
#include "base/rgba.h"

typedef struct ty_photon {
    ty_vec3 point;
    ty_rgb power;
    float direction[3], normal[3]; /* Towards its source; of the side that it lies on. */
    uint32_t group;                /* Its light's. */
    int axis;                      /* Set by the map. */
} ty_photon;

typedef struct ty_photon_map {
    ty_photon *photons;
    size_t count;
    ty_box bounds;
} ty_photon_map;

/* Puts the photons in the tree's order. */
ty_photon_map ty_photon_map_make(ty_photon *photons, size_t count);

typedef struct ty_photon_query {
    ty_vec3 point, normal, bumped;
    double reach;
    uint32_t groups[2]; /* Those whose lights light the surface. */
} ty_photon_query;

ty_rgba ty_photon_map_light(const ty_photon_map *map, const ty_photon_query *query);

#endif
