/* The data of the primitives that streams of rays meet in closed form. That of a box is a ty_box,
 * and that of a plane a ty_halfspace. */
#ifndef TY_GEOMETRY_SHAPES_ANALYTIC_H
#define TY_GEOMETRY_SHAPES_ANALYTIC_H

#include "geometry/primitive.h"

typedef struct ty_sphere_data {
    ty_vec3 centre;
    double radius;
} ty_sphere_data;

/* At a height z along the unit axis, from 0 to `length`, the radius is radius + flare z. */
typedef struct ty_cone_data {
    ty_vec3 base, axis;
    double length, radius, flare;
} ty_cone_data;

/* A ring about the y axis. */
typedef struct ty_torus_data {
    double major, minor;
    ty_shape_kind mode; /* How the sides of the tube join where they overlap, in a spindle. */
} ty_torus_data;

/* The search for a torus starts this many times as far out as its tube reaches, where the quartic
 * is surely positive. */
#define TY_TORUS_CLEARANCE 1.01

#endif
