/* The shape of a simple container, in a form that rays can be clipped against in closed form: a
 * convex body with at most one convex hole, in world space. */
#ifndef TY_MEDIUM_CONVEX_BOUND_H
#define TY_MEDIUM_CONVEX_BOUND_H

#include "geometry/solid.h"

/* The inside is where d . square d + 2 linear . d + constant < 0, with d = p - centre. */
typedef struct ty_quadric_form {
    ty_matrix square; /* Symmetric. Its offset is `linear`. */
    ty_vec3 centre;
    double constant;
    bool is_sphere; /* The form is a multiple of d . d, with no linear part. */
} ty_quadric_form;

enum { TY_CONVEX_SIDES = 12, TY_CONVEX_QUADRICS = 2 };

/* The intersection of some half-spaces and quadrics. With none of either, it is all of space. */
typedef struct ty_convex {
    ty_halfspace sides[TY_CONVEX_SIDES];
    ty_quadric_form quadrics[TY_CONVEX_QUADRICS];
    size_t side_count, quadric_count;
    bool is_box; /* It has only sides that face along the axes, which `box` then holds. */
    ty_box box;
} ty_convex;

typedef struct ty_convex_bound {
    ty_convex body;
    const ty_convex *hole; /* May be NULL. */
} ty_convex_bound;

/* Returns NULL if the solid has no such form. */
const ty_convex_bound *ty_convex_bound_of(ty_arena *arena, const ty_solid *solid);

/* If `convex` is an ellipsoid, stores the inverse M of its quadratic form, with the centre as the
 * offset. Its half width along a unit vector n is then sqrt(n . M n). */
bool ty_convex_ellipsoid(const ty_convex *convex, ty_matrix *ellipsoid);

/* The same matrix, for an ellipsoid that encloses a box. */
ty_matrix ty_ellipsoid_of_box(ty_box box);

/* The radius of `convex` if it is a sphere about the origin in the frame's local space; else 0. */
double ty_convex_radius(const ty_convex *convex, const ty_transform *frame);

/* A point is at least this far from the surface of the body, and from that of the hole. */
double ty_convex_bound_clearance(const ty_convex_bound *bound, ty_vec3 point);

typedef struct ty_sphere_bound {
    ty_vec3 centre;
    double radius;
} ty_sphere_bound;

/* Returns false unless `convex` is a sphere in the world. */
bool ty_convex_sphere(const ty_convex *convex, ty_sphere_bound *sphere);

#endif
