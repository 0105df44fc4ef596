/* The exact shadows of leaves made of triangles. Each triangle shadows one range of the view
 * ray. */
#ifndef TY_RENDER_VISIBILITY_MESH_SHADOW_H
#define TY_RENDER_VISIBILITY_MESH_SHADOW_H

#include "render/visibility/epipolar_slice.h"
#include "render/visibility/visibility_function.h"

/* Adds the shadow of a leaf, which must be opaque. */
void ty_mesh_shadow_add(const ty_epipolar_slice *slice, const ty_solid *leaf,
                        ty_visibility_function *lit);

/* The smallest range that holds the leaf's shadow; low > high if there is none. */
ty_range ty_mesh_shadow_range(const ty_epipolar_slice *slice, const ty_solid *leaf);

#endif
