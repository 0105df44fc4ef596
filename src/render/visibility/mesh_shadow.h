/* The shadows of leaves that are made of triangles, each of which shades one stretch. */
#ifndef TY_RENDER_VISIBILITY_MESH_SHADOW_H
#define TY_RENDER_VISIBILITY_MESH_SHADOW_H

#include "render/visibility/epipolar_slice.h"
#include "render/visibility/visibility_function.h"

/* Takes the leaf to be opaque. */
void ty_mesh_shadow_darken(const ty_epipolar_slice *fan, const ty_solid *leaf,
                           ty_visibility_function *lit);

/* The least stretch that holds the leaf's shadow; low > high if there is none. */
ty_range ty_mesh_shadow_hull(const ty_epipolar_slice *fan, const ty_solid *leaf);

#endif
