/* What a simple primitive is: the intersection of some half-spaces and at most one quadric. */
#ifndef TY_GEOMETRY_OUTLINE_H
#define TY_GEOMETRY_OUTLINE_H

#include "geometry/primitives.h"

/* The inside is where normal . p <= offset. */
typedef struct ty_halfspace {
    ty_vec3 normal;
    double offset;
} ty_halfspace;

/* Infinite, but for one side if the normal lies along an axis. */
ty_box ty_halfspace_bounds(ty_halfspace side);

enum { TY_OUTLINE_SIDES = 6 };

typedef struct ty_outline {
    ty_halfspace sides[TY_OUTLINE_SIDES];
    size_t side_count;
    bool curved; /* Whether the quadric counts. */
    bool convex; /* False only for a general quadric; a cone's sides cut off its other half. */
    bool open;   /* The half-spaces bound the inside, but their faces are not surfaces. */
    ty_quadric quadric; /* A function of p - centre. */
    ty_vec3 centre;
} ty_outline;

/* Sets the sides alone. */
void ty_box_outline(const ty_box *box, ty_outline *outline);

/* The product of a vector with the symmetric matrix of a quadric's second-degree terms. */
static inline ty_vec3 ty_quadric_apply(const ty_quadric *q, ty_vec3 v)
{
    return ty_vec(q->square.x * v.x + 0.5 * (q->mixed.x * v.y + q->mixed.y * v.z),
                  q->square.y * v.y + 0.5 * (q->mixed.x * v.x + q->mixed.z * v.z),
                  q->square.z * v.z + 0.5 * (q->mixed.y * v.x + q->mixed.z * v.y));
}

static inline double ty_quadric_value(const ty_quadric *q, ty_vec3 p)
{
    return ty_dot(ty_add(ty_quadric_apply(q, p), q->linear), p) + q->constant;
}

static inline ty_vec3 ty_quadric_gradient(const ty_quadric *q, ty_vec3 p)
{
    return ty_step(q->linear, ty_quadric_apply(q, p), 2);
}

#endif
