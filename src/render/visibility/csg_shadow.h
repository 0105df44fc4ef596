/* The shadow of a polyhedron with convex holes, such as a building, without any shadow ray. The
 * polyhedron's section is a polygon; the holes break it up, and each piece shades one stretch. */
#ifndef TY_RENDER_VISIBILITY_CSG_SHADOW_H
#define TY_RENDER_VISIBILITY_CSG_SHADOW_H

#include "render/visibility/cross_section.h"
#include "render/visibility/visibility_function.h"

/* Returns false if the solid is of another kind, or the case too tangled. It may then have darkened
 * a part of the solid's shadow. A leaf with one of the `hidden` flags makes it of another kind. */
bool ty_csg_shadow(const ty_epipolar_slice *fan, const ty_solid *solid, unsigned hidden,
                   ty_visibility_function *lit);

#endif
