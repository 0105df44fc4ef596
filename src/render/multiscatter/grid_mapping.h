/* Coordinates in which a domain is a box: either a rotated basis, or a spherical mapping that
 * follows a planet.
 *
 * In a spherical mapping, y is the distance from the centre. x and z are a stereographic
 * projection, which preserves lengths at the pole and angles everywhere. */
#ifndef TY_RENDER_MULTISCATTER_GRID_MAPPING_H
#define TY_RENDER_MULTISCATTER_GRID_MAPPING_H

#include "medium/ray_interval.h"

typedef struct ty_basis {
    ty_vec3 axes[3];
} ty_basis;

typedef struct ty_grid_mapping {
    ty_vec3 origin;
    ty_basis frame; /* In a spherical mapping, y points at the pole. */
    double radius;  /* 0 if it is flat. */
} ty_grid_mapping;

/* Maps the first `count` points. `count` should be a constant, so that the loops are vectorised. */
TY_INLINE void ty_grid_mapping_from_world_all(const ty_grid_mapping *mapping,
                                              const ty_nodes *restrict points,
                                              ty_nodes *restrict coords, int count)
{
    const ty_vec3 *axes = mapping->frame.axes, *origin = &mapping->origin;
    TY_EACH_RAY (i, count) {
        double x = points->x[i] - origin->x, y = points->y[i] - origin->y,
               z = points->z[i] - origin->z;
        coords->x[i] = TY_DOT(axes[0], x, y, z);
        coords->y[i] = TY_DOT(axes[1], x, y, z);
        coords->z[i] = TY_DOT(axes[2], x, y, z);
    }
    if (mapping->radius == 0)
        return;
    TY_EACH_RAY (i, count) {
        double x = coords->x[i], y = coords->y[i], z = coords->z[i];
        double distance = sqrt(x * x + y * y + z * z);
        double scale = 2 * mapping->radius / ty_max(distance + y, 1e-9 * mapping->radius);
        coords->x[i] = x * scale;
        coords->y[i] = distance;
        coords->z[i] = z * scale;
    }
}

ty_vec3 ty_grid_mapping_from_world(const ty_grid_mapping *mapping, ty_vec3 point);
ty_vec3 ty_grid_mapping_to_world(const ty_grid_mapping *mapping, ty_vec3 coords);

/* The directions in which the coordinates increase at a point. */
ty_basis ty_grid_mapping_frame(const ty_grid_mapping *mapping, ty_vec3 coords);

/* Converts a direction from a basis's components to world space. */
static inline ty_vec3 ty_basis_direction(const ty_basis *frame, ty_vec3 parts)
{
    return ty_step(ty_step(ty_scale(frame->axes[0], parts.x), frame->axes[1], parts.y),
                   frame->axes[2], parts.z);
}

#endif
