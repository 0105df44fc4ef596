/* Coordinates in which a region of media is a box: a turned frame, or one that follows a planet.
 *
 * A curved chart's y is the distance from the centre. Its x and z are a stereographic map, whose
 * lengths are true at the pole, and which keeps angles everywhere. */
#ifndef TY_RENDER_MULTISCATTER_GRID_MAPPING_H
#define TY_RENDER_MULTISCATTER_GRID_MAPPING_H

#include "medium/ray_interval.h"

typedef struct ty_basis {
    ty_vec3 axes[3];
} ty_basis;

typedef struct ty_grid_mapping {
    ty_vec3 origin;
    ty_basis frame; /* If it is curved, y points at the pole. */
    double radius;  /* 0 if it is flat. */
} ty_grid_mapping;

/* The coordinates of the first `count` points; a constant at each call, as in chord.h. */
TY_INLINE void ty_grid_mapping_locate_all(const ty_grid_mapping *mapping,
                                          const ty_nodes *restrict points,
                                          ty_nodes *restrict places, int count)
{
    const ty_vec3 *axes = mapping->frame.axes, *origin = &mapping->origin;
    TY_EACH_RAY (i, count) {
        double x = points->x[i] - origin->x, y = points->y[i] - origin->y,
               z = points->z[i] - origin->z;
        places->x[i] = TY_DOT(axes[0], x, y, z);
        places->y[i] = TY_DOT(axes[1], x, y, z);
        places->z[i] = TY_DOT(axes[2], x, y, z);
    }
    if (mapping->radius == 0)
        return;
    TY_EACH_RAY (i, count) {
        double x = places->x[i], y = places->y[i], z = places->z[i];
        double distance = sqrt(x * x + y * y + z * z);
        double scale = 2 * mapping->radius / ty_max(distance + y, 1e-9 * mapping->radius);
        places->x[i] = x * scale;
        places->y[i] = distance;
        places->z[i] = z * scale;
    }
}

ty_vec3 ty_grid_mapping_locate(const ty_grid_mapping *mapping, ty_vec3 point);
ty_vec3 ty_grid_mapping_point(const ty_grid_mapping *mapping, ty_vec3 place);

/* The directions in which the coordinates grow at a place. */
ty_basis ty_grid_mapping_frame(const ty_grid_mapping *mapping, ty_vec3 place);

/* The direction that has these parts along a frame's axes. */
static inline ty_vec3 ty_basis_direction(const ty_basis *frame, ty_vec3 parts)
{
    return ty_step(ty_step(ty_scale(frame->axes[0], parts.x), frame->axes[1], parts.y),
                   frame->axes[2], parts.z);
}

#endif
