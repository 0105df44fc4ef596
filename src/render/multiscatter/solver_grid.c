#include "render/multiscatter/solver_grid.h"

#include "render/multiscatter/boundary_condition.h"
#include "render/multiscatter/diffusion.h"
#include "render/multiscatter/sweep.h"

enum { SCATTERING_SWEEPS = 2 };

/* In interpolation a cell weighs 1, and this much more for each unit of its optical depth. */
static const float depth_weight = 4, buried_weight = 1e-4f;

ty_solver_grid ty_solver_grid_create(ty_arena *arena, ty_arena *work, ty_ms_domain *domain)
{
    const ty_grid_mapping *mapping = &domain->radiance_cache.mapping;
    ty_radiance_grid *grid =
        &domain->radiance_cache.grids.items[domain->radiance_cache.grids.count];
    ptrdiff_t column = grid->size[1], plane = column * grid->size[0];
    ty_solver_grid block = {.domain = domain,
                            .grid = grid,
                            .count = (size_t)(plane * grid->size[2]),
                            .strides = {column, 1, plane},
                            .unit = INFINITY};
    ty_vec3 centre = ty_box_centre(grid->box);
    for (int i = 0; i < 3; i++) {
        ty_vec3 next = centre;
        next.at[i] += 1e-3 / grid->per_cell.at[i];
        block.cell.at[i] = 1e3 * ty_length(ty_sub(ty_grid_mapping_point(mapping, next),
                                                  ty_grid_mapping_point(mapping, centre)));
        block.unit = ty_min(block.unit, block.cell.at[i]);
        block.walls[i] = TY_NEW_ARRAY(work, ty_blocked_face *, block.count);
    }
    grid->cells = TY_NEW_ARRAY(arena, ty_sh1, block.count);
    block.sigma = TY_NEW_ARRAY(work, ty_rgba, block.count);
    block.scatter = TY_NEW_ARRAY(work, ty_rgba, block.count);
    block.source = TY_NEW_ARRAY(work, ty_rgba, block.count);
    ty_boundary_conditions_create(&block, work);
    return block;
}

static void mark_walls(ty_solver_grid *block)
{
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < block->count; i++)
            if (block->walls[axis][i]) {
                block->blocked[i] |= 2 << 2 * axis;
                block->blocked[(ptrdiff_t)i + block->strides[axis]] |= 1 << 2 * axis;
            }
}

static float weight_of(const ty_solver_grid *block, ptrdiff_t index)
{
    for (int face = 0; block->blocked[index] >> face; face++)
        if (block->blocked[index] >> face & 1 &&
            ty_solver_grid_wall(block, index, face)->sides[1 - face % 2].buried)
            return buried_weight;
    return 1 + depth_weight * fminf(block->sigma[index][1], 25);
}

static void store_column(ty_solver_grid *block, int at[3])
{
    ty_basis frame =
        ty_grid_mapping_frame(&block->domain->radiance_cache.mapping,
                              ty_solver_grid_place(block, ty_vec(at[0] + 0.5, 0, at[2] + 0.5)));
    for (at[1] = 0; at[1] < block->grid->size[1]; at[1]++) {
        ptrdiff_t index = ty_solver_grid_index(block, at);
        const ty_sh1 *own = &block->moments[index];
        ty_sh1 *cell = &block->grid->cells[index];
        float weight = weight_of(block, index);
        cell->mean = ty_rgba_with_transparency((cell->mean + own->mean) * weight, weight);
        for (int i = 0; i < 3; i++) {
            for (int axis = 0; axis < 3; axis++)
                cell->flow[i] += own->flow[axis] * (float)frame.axes[axis].at[i];
            cell->flow[i] *= weight;
        }
    }
}

void ty_solver_grid_solve(ty_solver_grid *block, ty_arena *scratch)
{
    block->blocked = TY_NEW_ARRAY(scratch, uint8_t, block->count);
    block->escape = TY_NEW_ARRAY(scratch, ty_rgba, block->count);
    block->outside = TY_NEW_ARRAY(scratch, ty_rgba, block->count);
    block->mean = TY_NEW_ARRAY(scratch, ty_rgba, block->count);
    block->moments = TY_NEW_ARRAY(scratch, ty_sh1, block->count);
    mark_walls(block);
    ty_sweep_escape(block, scratch);
    ty_sweep_outside(block, scratch);
    ty_diffusion_solve(block, scratch);
    for (int i = 1; i < SCATTERING_SWEEPS; i++)
        ty_sweep_again(block, scratch);
    ty_sweep_last(block, scratch);

    int at[3];
    for (at[2] = 0; at[2] < block->grid->size[2]; at[2]++)
        for (at[0] = 0; at[0] < block->grid->size[0]; at[0]++)
            store_column(block, at);
}
