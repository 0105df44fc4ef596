/* How far a point is inside a solid, as a formula for the field compiler. A depth is in the world's
 * units, and is negative outside. */
#ifndef TY_GEOMETRY_DEPTH_DEPTH_H
#define TY_GEOMETRY_DEPTH_DEPTH_H

#include "field/patterns/emit.h"
#include "geometry/solid.h"

/* A factor that rises linearly from 0 at a solid's surface to 1 at a depth of `distance`. */
typedef struct ty_fade {
    const ty_solid *solid;
    double distance;
    double most_nodes; /* For the grids of the parts that have no formula. */
    bool incomplete;   /* Set if such a part is endless, and so keeps its hard edge. */
} ty_fade;

/* The `emit` of a ty_edge_fade whose context is a ty_fade. */
ty_value ty_fade_emit(ty_compiler *c, void *context, ty_triple p);

/* The depth within a leaf's primitive, without regard to `inverse` and `clip`. It is exact inside;
 * outside, near the edges of cones and sheared boxes, it may be off by a factor of up to 1.8.
 * Returns false if there is no formula. */
bool ty_depth_of_primitive(ty_compiler *c, const ty_solid *leaf, ty_triple p, ty_value *depth);

/* Where a quadric of p - centre is negative. */
ty_value ty_depth_of_quadric(ty_compiler *c, const ty_quadric *quadric, ty_vec3 centre,
                             ty_triple p);

/* Within an ellipse or ellipsoid of `count` axes, at a point given along them. */
ty_value ty_depth_of_ellipsoid(ty_compiler *c, const ty_value *radii, const ty_value *at,
                               int count);

typedef struct ty_depth_survey {
    ty_box box;   /* Finite. Beyond it the depth is that far from the solid's bounds. */
    double reach; /* Greater depths, of either sign, may be understated. */
    double most_nodes;
} ty_depth_survey;

/* Of any solid, from a grid. `spacing` gets that of its nodes; the error is about half of it, and
 * more near a corner that slips between them. */
ty_value ty_depth_by_grid(ty_compiler *c, const ty_solid *solid, const ty_depth_survey *survey,
                          ty_triple p, double *spacing);

#endif
