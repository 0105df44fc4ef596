/* The shadow rays from a stretch of a view ray to one point of light. They fill a flat polygon,
 * of four corners since they stop just short of the light. */
#ifndef TY_RENDER_SHADOW_FAN_H
#define TY_RENDER_SHADOW_FAN_H

#include "render/shadow/polygon.h"

/* A direction, and the range that the fan covers along it. */
typedef struct ty_fan_axis {
    ty_vec3 direction;
    ty_range covered;
} ty_fan_axis;

enum { TY_FAN_AXES = 4 };

typedef struct ty_fan {
    /* What the caller gives. */
    ty_ray ray;
    bool parallel;
    ty_vec3 light; /* Its place or, if parallel, the unit vector towards it. */
    double plane;  /* Parallel shadow rays end where light . p is this. */

    /* What ty_fan_spread() sets. */
    ty_range along;
    ty_polygon polygon;
    ty_box bounds;
    ty_fan_axis axes[TY_FAN_AXES]; /* The first is normal to the fan. */
    int axis_count;
} ty_fan;

/* Opens the fan over a stretch, less any part that is beyond a parallel light. Returns false if
 * nothing is left. */
bool ty_fan_spread(ty_fan *fan, ty_range along);

/* The shadow ray from a place on the view ray. */
ty_cast ty_fan_cast(const ty_fan *fan, double distance);

/* The place on the view ray that a point in the fan's plane shades. */
double ty_fan_project(const ty_fan *fan, ty_vec3 point);

/* False only if the fan misses the box, which may be infinite. */
bool ty_fan_meets(const ty_fan *fan, const ty_box *box);

/* Holds the stretch of the view ray that a box which the fan meets can shade. */
ty_range ty_fan_box(const ty_fan *fan, const ty_box *box);

/* True only if every shadow ray ends outside a solid. Then one that meets its inside must also meet
 * its boundary. */
bool ty_fan_ends_outside(const ty_fan *fan, const ty_solid *solid);

/* Visits the children of an operation whose bounds the fan meets, large ones first. `visit` may
 * narrow the fan, and returns false to end the search. */
void ty_fan_search(const ty_fan *fan, const ty_solid *operation,
                   bool (*visit)(void *context, const ty_solid *child), void *context);

/* The same fan, in the space of a leaf's primitive. */
void ty_fan_for_leaf(const ty_fan *fan, const ty_solid *leaf, ty_fan *local);

#endif
