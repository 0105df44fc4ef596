/* The shadow rays from a stretch of a view ray to one point of light. They fill a flat polygon,
 * of four corners since they stop just short of the light. */
#ifndef TY_RENDER_VISIBILITY_EPIPOLAR_SLICE_H
#define TY_RENDER_VISIBILITY_EPIPOLAR_SLICE_H

#include "render/visibility/polygon.h"

/* A direction, and the range that the fan covers along it. */
typedef struct ty_epipolar_slice_axis {
    ty_vec3 direction;
    ty_range covered;
} ty_epipolar_slice_axis;

enum { TY_SLICE_AXES = 4 };

typedef struct ty_epipolar_slice {
    /* What the caller gives. */
    ty_ray ray;
    bool parallel;
    ty_vec3 light; /* Its place or, if parallel, the unit vector towards it. */
    double plane;  /* Parallel shadow rays end where light . p is this. */

    /* What ty_epipolar_slice_spread() sets. */
    ty_range along;
    ty_polygon polygon;
    ty_box bounds;
    ty_epipolar_slice_axis axes[TY_SLICE_AXES]; /* The first is normal to the fan. */
    int axis_count;
} ty_epipolar_slice;

/* Opens the fan over a stretch, less any part that is beyond a parallel light. Returns false if
 * nothing is left. */
bool ty_epipolar_slice_spread(ty_epipolar_slice *fan, ty_range along);

/* The shadow ray from a place on the view ray. */
ty_cast ty_epipolar_slice_cast(const ty_epipolar_slice *fan, double distance);

/* The place on the view ray that a point in the fan's plane shades. */
double ty_epipolar_slice_project(const ty_epipolar_slice *fan, ty_vec3 point);

/* False only if the fan misses the box, which may be infinite. */
bool ty_epipolar_slice_meets(const ty_epipolar_slice *fan, const ty_box *box);

/* Holds the stretch of the view ray that a box which the fan meets can shade. */
ty_range ty_epipolar_slice_box(const ty_epipolar_slice *fan, const ty_box *box);

/* True only if every shadow ray ends outside a solid. Then one that meets its inside must also meet
 * its boundary. */
bool ty_epipolar_slice_ends_outside(const ty_epipolar_slice *fan, const ty_solid *solid);

/* Visits the children of an operation whose bounds the fan meets, large ones first. `visit` may
 * narrow the fan, and returns false to end the search. */
void ty_epipolar_slice_search(const ty_epipolar_slice *fan, const ty_solid *operation,
                              bool (*visit)(void *context, const ty_solid *child), void *context);

/* The same fan, in the space of a leaf's primitive. */
void ty_epipolar_slice_for_leaf(const ty_epipolar_slice *fan, const ty_solid *leaf,
                                ty_epipolar_slice *local);

#endif
