/* The exact shadow of a polyhedron with convex holes, such as a building, found without shadow
 * rays. The holes are subtracted from the polyhedron's cross-section, and each convex piece that is
 * left shadows one range of the view ray. */
#ifndef TY_RENDER_VISIBILITY_CSG_SHADOW_H
#define TY_RENDER_VISIBILITY_CSG_SHADOW_H

#include "render/visibility/cross_section.h"
#include "render/visibility/visibility_function.h"

/* Returns false if the solid is of another kind, is too complex, or has a leaf with one of the
 * `hidden` flags. A part of its shadow may have been added even then. */
bool ty_csg_shadow(const ty_epipolar_slice *slice, const ty_solid *solid, unsigned hidden,
                   ty_visibility_function *lit);

#endif
