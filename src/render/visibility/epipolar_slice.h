/* An epipolar slice: the shadow rays from a range of a view ray to one light point. They fill a
 * planar polygon, which has four corners since they stop just short of the light. */
#ifndef TY_RENDER_VISIBILITY_EPIPOLAR_SLICE_H
#define TY_RENDER_VISIBILITY_EPIPOLAR_SLICE_H

#include "geometry/bvh.h"
#include "render/visibility/polygon.h"

enum { TY_SLICE_AXES = 4 };

typedef struct ty_epipolar_slice {
    /* Set by the caller. */
    ty_ray ray;
    bool parallel;
    ty_vec3 light; /* Its position or, if parallel, the unit vector towards it. */
    double plane;  /* Parallel shadow rays end where light . p is this. */

    /* Set by ty_epipolar_slice_build(). */
    ty_range along;
    ty_polygon polygon;
    ty_box bounds;
    ty_slab axes[TY_SLICE_AXES]; /* Separating axes. The first is the slice's normal. */
    int axis_count;
} ty_epipolar_slice;

/* Builds the slice over a range, less any part that lies beyond a parallel light. Returns false if
 * nothing is left. */
bool ty_epipolar_slice_build(ty_epipolar_slice *slice, ty_range along);

/* The shadow ray from a distance along the view ray. */
ty_cast ty_epipolar_slice_cast(const ty_epipolar_slice *slice, double distance);

/* The distance along the view ray at which a point in the slice's plane casts its shadow. */
double ty_epipolar_slice_project(const ty_epipolar_slice *slice, ty_vec3 point);

static inline ty_bvh_region ty_epipolar_slice_region(const ty_epipolar_slice *slice)
{
    return (ty_bvh_region){&slice->bounds, slice->axes, (size_t)slice->axis_count};
}

/* A conservative overlap test. The box may be infinite. */
bool ty_epipolar_slice_overlaps(const ty_epipolar_slice *slice, const ty_box *box);

/* Bounds the range of the view ray that a box can shadow. The box must overlap the slice. */
ty_range ty_epipolar_slice_box_shadow(const ty_epipolar_slice *slice, const ty_box *box);

/* True only if every shadow ray ends outside a solid. Then a ray that passes through its inside
 * must also cross its boundary. */
bool ty_epipolar_slice_ends_outside(const ty_epipolar_slice *slice, const ty_solid *solid);

/* Visits the children of a CSG operation whose bounds overlap the slice, unbounded ones first.
 * `visit` may narrow the slice, and returns false to end the search. */
void ty_epipolar_slice_search(const ty_epipolar_slice *slice, const ty_solid *operation,
                              bool (*visit)(void *context, const ty_solid *child), void *context);

/* Transforms the slice into the space of a leaf's primitive. */
void ty_epipolar_slice_for_leaf(const ty_epipolar_slice *slice, const ty_solid *leaf,
                                ty_epipolar_slice *local);

#endif
