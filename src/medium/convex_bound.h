/* A container of simple form, described so that chords through it are plain arithmetic: a convex
 * body, less at most one convex hole, in world space. */
#ifndef TY_MEDIUM_CONVEX_BOUND_H
#define TY_MEDIUM_CONVEX_BOUND_H

#include "geometry/solid.h"

/* The inside is where d . square d + 2 linear . d + constant < 0, with d = p - centre. */
typedef struct ty_quadric_form {
    ty_matrix square; /* Symmetric. Its offset is `linear`. */
    ty_vec3 centre;
    double constant;
} ty_quadric_form;

enum { TY_CONVEX_SIDES = 12, TY_CONVEX_CURVES = 2 };

/* With no sides and no curves, all of space. */
typedef struct ty_convex {
    ty_halfspace sides[TY_CONVEX_SIDES];
    ty_quadric_form curves[TY_CONVEX_CURVES];
    size_t side_count, curve_count;
} ty_convex;

typedef struct ty_convex_bound {
    ty_convex body;
    const ty_convex *hole; /* May be NULL. */
} ty_convex_bound;

/* Returns NULL if the solid is not that simple. */
const ty_convex_bound *ty_convex_bound_of(ty_arena *arena, const ty_solid *solid);

/* If `convex` is an ellipsoid, stores the inverse of its form, with its centre as the offset. Its
 * half width along a unit vector n is then the square root of n . girth n. */
bool ty_convex_ellipsoid(const ty_convex *convex, ty_matrix *ellipsoid);

/* The same, of an ellipsoid that holds a box. */
ty_matrix ty_ellipsoid_of_box(ty_box box);

/* The radius of `convex` if it is a ball about the origin of the frame's own space; else 0. */
double ty_convex_radius(const ty_convex *convex, const ty_transform *frame);

#endif
