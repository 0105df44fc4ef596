/* The photon map (Jensen 1996): photons on surfaces in a k-d tree, and their density estimate. */
#ifndef TY_RENDER_INDIRECT_PHOTON_MAP_H
#define TY_RENDER_INDIRECT_PHOTON_MAP_H

#include "base/arena.h"
#include "base/box.h"
#include "base/rgba.h"

typedef struct ty_photon {
    ty_vec3 point;
    ty_rgb power;

    /* The direction towards its source, and the normal on the side that it hit. */
    float direction[3], normal[3];

    uint32_t group; /* The light group of its light. */
    int axis;       /* The tree's splitting axis. */
} ty_photon;

typedef struct ty_photon_map {
    ty_photon *photons;
    size_t count;
    ty_box bounds;
} ty_photon_map;

/* Builds the tree in place, by reordering the photons. */
ty_photon_map ty_photon_map_make(ty_photon *photons, size_t count);

typedef struct ty_photon_query {
    ty_vec3 point, normal, bumped;
    double reach;
    uint32_t groups[2]; /* The light groups that shine on the surface. */
} ty_photon_query;

ty_rgba ty_photon_map_light(const ty_photon_map *map, const ty_photon_query *query);

#endif
