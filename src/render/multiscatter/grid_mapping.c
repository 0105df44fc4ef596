#include "render/multiscatter/grid_mapping.h"

ty_vec3 ty_grid_mapping_from_world(const ty_grid_mapping *mapping, ty_vec3 point)
{
    ty_nodes points, coords;
    ty_nodes_set(&points, 0, point);
    ty_grid_mapping_from_world_all(mapping, &points, &coords, 1);
    return ty_nodes_get(&coords, 0);
}

/* The result is in a spherical mapping's own basis. */
static ty_vec3 zenith_at(const ty_grid_mapping *mapping, ty_vec3 coords)
{
    double u = coords.x / (2 * mapping->radius), v = coords.z / (2 * mapping->radius);
    return ty_scale(ty_vec(2 * u, 1 - u * u - v * v, 2 * v), 1 / (1 + u * u + v * v));
}

ty_vec3 ty_grid_mapping_to_world(const ty_grid_mapping *mapping, ty_vec3 coords)
{
    if (mapping->radius > 0)
        coords = ty_scale(zenith_at(mapping, coords), coords.y);
    return ty_add(mapping->origin, ty_basis_direction(&mapping->frame, coords));
}

/* The pole's basis, transported along the great circle from the pole. */
ty_basis ty_grid_mapping_frame(const ty_grid_mapping *mapping, ty_vec3 coords)
{
    ty_basis frame = mapping->frame;
    if (mapping->radius == 0)
        return frame;
    ty_vec3 up = ty_basis_direction(&frame, zenith_at(mapping, coords));
    ty_vec3 halfway = ty_unit(ty_add(up, frame.axes[1]));
    for (int i = 0; i < 3; i += 2)
        frame.axes[i] = ty_step(frame.axes[i], halfway, -2 * ty_dot(frame.axes[i], halfway));
    frame.axes[1] = up;
    return frame;
}
