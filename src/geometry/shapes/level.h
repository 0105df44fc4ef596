/* Solids that are where a function of a point is below zero, found by walking along the ray. */
#ifndef TY_GEOMETRY_SHAPES_LEVEL_H
#define TY_GEOMETRY_SHAPES_LEVEL_H

#include "geometry/primitive.h"

/* The solids are about one unit large, and a root is within this of the surface. */
#define TY_LEVEL_ERROR 1e-10

typedef struct ty_level {
    double (*at)(const void *data, ty_vec3 point, ty_vec3 *gradient);
    const void *data;
    const ty_ray *ray;
} ty_level;

/* For a convex function whose solid is within `reach` along the ray. */
void ty_level_cross_convex(const ty_level *level, ty_range reach, ty_tally *tally);

/* The root between a place inside and one outside. It needs no gradient. */
double ty_level_refine(const ty_level *level, double inside, double outside);

#endif
