#include "render/multiscatter/grid_solve.h"

#include "render/multiscatter/diffusion.h"
#include "render/multiscatter/sweep.h"

enum { SCATTERING_SWEEPS = 2 };

/* A cell's interpolation weight is 1 plus `depth_weight` times its optical depth, unless it is
 * inside a solid. */
static const float depth_weight = 4, buried_weight = 1e-4f;

static void mark_blocked_faces(ty_solver_grid *grid)
{
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < grid->count; i++)
            if (grid->blocked_faces[axis][i]) {
                grid->blocked[i] |= 2 << 2 * axis;
                grid->blocked[(ptrdiff_t)i + grid->strides[axis]] |= 1 << 2 * axis;
            }
}

static float weight_of(const ty_solver_grid *grid, ptrdiff_t index)
{
    for (int face = 0; grid->blocked[index] >> face; face++)
        if (grid->blocked[index] >> face & 1 &&
            ty_solver_grid_blocked_face(grid, index, face)->sides[1 - face % 2].buried)
            return buried_weight;
    return 1 + depth_weight * fminf(grid->sigma_t[index][1], 25);
}

static void store_column(ty_solver_grid *grid, int at[3])
{
    ty_basis frame =
        ty_grid_mapping_frame(&grid->domain->radiance_cache.mapping,
                              ty_solver_grid_coords(grid, ty_vec(at[0] + 0.5, 0, at[2] + 0.5)));
    for (at[1] = 0; at[1] < grid->cache_grid->size[1]; at[1]++) {
        ptrdiff_t index = ty_solver_grid_index(grid, at);
        const ty_sh1 *own = &grid->moments[index];
        ty_sh1 *cell = &grid->cache_grid->cells[index];
        float weight = weight_of(grid, index);
        cell->mean = ty_rgba_with_transparency((cell->mean + own->mean) * weight, weight);
        for (int i = 0; i < 3; i++) {
            for (int axis = 0; axis < 3; axis++)
                cell->flow[i] += own->flow[axis] * (float)frame.axes[axis].at[i];
            cell->flow[i] *= weight;
        }
    }
}

void ty_solver_grid_solve(ty_solver_grid *grid, ty_arena *scratch)
{
    grid->blocked = TY_NEW_ARRAY(scratch, uint8_t, grid->count);
    grid->escape = TY_NEW_ARRAY(scratch, ty_rgba, grid->count);
    grid->outside = TY_NEW_ARRAY(scratch, ty_rgba, grid->count);
    grid->mean = TY_NEW_ARRAY(scratch, ty_rgba, grid->count);
    grid->moments = TY_NEW_ARRAY(scratch, ty_sh1, grid->count);
    mark_blocked_faces(grid);
    ty_sweep_escape(grid, scratch);
    ty_sweep_outside(grid, scratch);
    ty_diffusion_solve(grid, scratch);
    for (int i = 1; i < SCATTERING_SWEEPS; i++)
        ty_sweep_iterate(grid, scratch);
    ty_sweep_final(grid, scratch);

    int at[3];
    for (at[2] = 0; at[2] < grid->cache_grid->size[2]; at[2]++)
        for (at[0] = 0; at[0] < grid->cache_grid->size[0]; at[0]++)
            store_column(grid, at);
}
