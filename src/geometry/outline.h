/* What a simple primitive is: the intersection of some half-spaces and at most one quadric. */
#ifndef TY_GEOMETRY_OUTLINE_H
#define TY_GEOMETRY_OUTLINE_H

#include "geometry/primitives.h"

/* The inside is where normal . p <= offset. */
typedef struct ty_halfspace {
    ty_vec3 normal;
    double offset;
} ty_halfspace;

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

#endif
