/* Curves in a plane, cut into arcs along which neither coordinate turns back. A point is inside if
 * an odd number of them pass to its right. */
#ifndef TY_GEOMETRY_SHAPES_CONTOUR_H
#define TY_GEOMETRY_SHAPES_CONTOUR_H

#include "geometry/primitive.h"
#include "geometry/roots.h"

/* A root is sought this far beyond the ends of an arc, so that no ray slips through a joint. */
#define TY_ARC_REACH ((ty_range){-1e-9, 1 + 1e-9})

/* Its two coordinates are polynomials from 0 to 1. */
typedef struct ty_arc {
    double terms[2][7];
    int degrees[2];
    ty_range along; /* What it covers of the texture's v. */
    bool unseen;

    /* Set by the contour. */
    ty_uv ends[2];
    double turn; /* 1 if the outside is on its right, and else -1. */
} ty_arc;

typedef struct ty_contour {
    TY_LIST(ty_arc) arcs;
    ty_bvh bvh; /* Its boxes reach from -1 to 1 in z. */
} ty_contour;

/* A curve that starts where the last one ended is joined to it exactly. */
void ty_contour_add(ty_arena *arena, ty_contour *contour, const ty_arc *curve);
void ty_contour_finish(ty_arena *arena, ty_contour *contour);

bool ty_contour_holds(const ty_contour *contour, ty_uv point);

static inline ty_uv ty_arc_at(const ty_arc *arc, double t)
{
    return (ty_uv){ty_polynomial_at(arc->terms[0], arc->degrees[0], t),
                   ty_polynomial_at(arc->terms[1], arc->degrees[1], t)};
}

ty_uv ty_arc_slope(const ty_arc *arc, double t);

/* Where an arc comes to a point that is on it. */
double ty_arc_find(const ty_arc *arc, ty_uv point);

/* Outwards, and of any length. */
ty_uv ty_arc_normal(const ty_arc *arc, double t);

/* A prism from y = 0 to 1 whose section is a finished contour in x and z, which is kept. */
ty_shape ty_shape_of_section(ty_arena *arena, const ty_contour *section);

/* The same turned about y. Its first coordinate is the square of the radius. */
ty_shape ty_shape_of_profile(const ty_contour *profile);

#endif
