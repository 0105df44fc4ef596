#include "render/multiscatter/grid_mapping.h"

ty_vec3 ty_grid_mapping_locate(const ty_grid_mapping *mapping, ty_vec3 point)
{
    ty_nodes points, places;
    ty_nodes_set(&points, 0, point);
    ty_grid_mapping_locate_all(mapping, &points, &places, 1);
    return ty_nodes_get(&places, 0);
}

/* In a curved chart's own frame. */
static ty_vec3 zenith_at(const ty_grid_mapping *mapping, ty_vec3 place)
{
    double u = place.x / (2 * mapping->radius), v = place.z / (2 * mapping->radius);
    return ty_scale(ty_vec(2 * u, 1 - u * u - v * v, 2 * v), 1 / (1 + u * u + v * v));
}

ty_vec3 ty_grid_mapping_point(const ty_grid_mapping *mapping, ty_vec3 place)
{
    if (mapping->radius > 0)
        place = ty_scale(zenith_at(mapping, place), place.y);
    return ty_add(mapping->origin, ty_basis_direction(&mapping->frame, place));
}

/* The pole's frame, turned along the great circle that leads from there. */
ty_basis ty_grid_mapping_frame(const ty_grid_mapping *mapping, ty_vec3 place)
{
    ty_basis frame = mapping->frame;
    if (mapping->radius == 0)
        return frame;
    ty_vec3 up = ty_basis_direction(&frame, zenith_at(mapping, place));
    ty_vec3 halfway = ty_unit(ty_add(up, frame.axes[1]));
    for (int i = 0; i < 3; i += 2)
        frame.axes[i] = ty_step(frame.axes[i], halfway, -2 * ty_dot(frame.axes[i], halfway));
    frame.axes[1] = up;
    return frame;
}
