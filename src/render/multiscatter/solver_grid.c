#include "render/multiscatter/solver_grid.h"

ty_solver_grid ty_solver_grid_create(ty_arena *arena, ty_arena *work, ty_ms_domain *domain)
{
    const ty_grid_mapping *mapping = &domain->radiance_cache.mapping;
    ty_radiance_grid *cache_grid =
        &domain->radiance_cache.grids.items[domain->radiance_cache.grids.count];
    ptrdiff_t column = cache_grid->size[1], plane = column * cache_grid->size[0];
    ty_solver_grid grid = {.domain = domain,
                           .cache_grid = cache_grid,
                           .count = (size_t)(plane * cache_grid->size[2]),
                           .strides = {column, 1, plane},
                           .unit = INFINITY};
    ty_vec3 centre = ty_box_centre(cache_grid->box);
    for (int i = 0; i < 3; i++) {
        ty_vec3 next = centre;
        next.at[i] += 1e-3 / cache_grid->per_cell.at[i];
        grid.cell.at[i] = 1e3 * ty_length(ty_sub(ty_grid_mapping_to_world(mapping, next),
                                                 ty_grid_mapping_to_world(mapping, centre)));
        grid.unit = ty_min(grid.unit, grid.cell.at[i]);
        grid.blocked_faces[i] = TY_NEW_ARRAY(work, ty_blocked_face *, grid.count);
    }
    cache_grid->cells = TY_NEW_ARRAY(arena, ty_sh1, grid.count);
    grid.sigma_t = TY_NEW_ARRAY(work, ty_rgba, grid.count);
    grid.sigma_s = TY_NEW_ARRAY(work, ty_rgba, grid.count);
    grid.source = TY_NEW_ARRAY(work, ty_rgba, grid.count);
    return grid;
}
