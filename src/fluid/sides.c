#include "fluid/sides.h"

/* 0 for a ghost cell or a solid one. */
enum { SEALED = 1, VENTED };

static bool faces_wind(const ty_fluid_plan *plan, int axis, int end)
{
    return plan->open[axis][end] && (end ? -1 : 1) * plan->wind.at[axis] > 0;
}

static bool is_vent(const ty_fluid_plan *plan, int axis, int end)
{
    return plan->open[axis][end] && !faces_wind(plan, axis, end);
}

static int coordinate_of(const ty_cells *cells, ptrdiff_t cell, int axis)
{
    return (int)(cell / cells->step[axis] % (cells->size[axis] + 2));
}

static bool is_at_end(const ty_cells *cells, ptrdiff_t cell, int axis, int end)
{
    return coordinate_of(cells, cell, axis) == (end ? cells->size[axis] : 1);
}

/* Marks the cells from which fluid can get out. Wind cannot be made to blow into the others. */
static void find_vented(const ty_flow *flow, uint8_t *kinds, uint32_t *stack)
{
    const ty_cells *cells = &flow->cells;
    size_t count = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)cells->count; i++) {
        ty_cells_check_cancel((size_t)i);
        kinds[i] = flow->fluid[i] > 0 ? SEALED : 0;
        for (int side = 0; side < 6 && kinds[i] == SEALED; side++)
            if (is_vent(flow->plan, side / 2, side % 2) &&
                is_at_end(cells, i, side / 2, side % 2)) {
                kinds[i] = VENTED;
                stack[count++] = (uint32_t)i;
            }
    }
    for (size_t done = 0; count > 0; done++) {
        ty_cells_check_cancel(done);
        ptrdiff_t cell = stack[--count];
        for (int side = 0; side < 6; side++) {
            ptrdiff_t next = cell + (side % 2 ? 1 : -1) * cells->step[side / 2];
            if (kinds[next] == SEALED) {
                kinds[next] = VENTED;
                stack[count++] = (uint32_t)next;
            }
        }
    }
}

static void prepare_faces(ty_flow *flow, ptrdiff_t cell, bool vented)
{
    const ty_fluid_plan *plan = flow->plan;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, end = side % 2;
        ptrdiff_t step = flow->cells.step[axis], face = cell + end * step;
        if (!is_at_end(&flow->cells, cell, axis, end))
            flow->free[axis][face] = flow->fluid[cell + (end ? step : -step)];
        else if (faces_wind(plan, axis, end) && vented)
            flow->velocity[axis][face] = (float)plan->wind.at[axis];
        else
            flow->free[axis][face] = plan->open[axis][end];
    }
}

static void fill_with_fluid(const ty_flow *flow)
{
    const ty_cells *cells = &flow->cells;
    for (int z = 1; z <= cells->size[2]; z++)
        for (int y = 1; y <= cells->size[1]; y++) {
            ty_check_cancel_here();
            for (int x = 1; x <= cells->size[0]; x++)
                flow->fluid[ty_cell_at(cells, x, y, z)] = 1;
        }
    for (size_t i = 0; i < flow->plan->solid.count; i++) {
        ty_cells_check_cancel(i);
        flow->fluid[flow->plan->solid.items[i]] = 0;
    }
}

void ty_sides_prepare(ty_arena *arena, ty_flow *flow)
{
    size_t count = flow->cells.count;
    fill_with_fluid(flow);
    ty_arena_mark mark = arena->top;
    uint8_t *kinds = TY_NEW_ARRAY(arena, uint8_t, count);
    find_vented(flow, kinds, TY_NEW_ARRAY(arena, uint32_t, count));
    for (size_t i = 0; i < count; i++) {
        ty_cells_check_cancel(i);
        if (kinds[i] != 0)
            prepare_faces(flow, (ptrdiff_t)i, kinds[i] == VENTED);
    }
    ty_arena_rewind(arena, mark);
}

/* A component's last face stands where its high ghost cells would. */
void ty_sides_of_velocity(const ty_flow *flow, float *component, int axis)
{
    for (int side = 0; side < 6; side++) {
        ty_ghost_condition rule = {side / 2, side % 2, 1, 0};
        if (flow->plan->open[rule.axis][rule.end] && rule.axis != axis)
            rule = (ty_ghost_condition){rule.axis, rule.end, 0, (float)flow->plan->wind.at[axis]};
        if (rule.axis != axis || rule.end == 0)
            ty_cells_set_ghosts(&flow->cells, component, 1, rule);
    }
}

/* By Bernoulli's law. Without this a draught could feed on itself. */
void ty_sides_brake_inflow(const ty_flow *flow)
{
    const ty_cells *cells = &flow->cells;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, end = side % 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
        float inwards = end ? -1 : 1, wind = fmaxf(inwards * (float)flow->plan->wind.at[axis], 0);
        for (int j = 1; j <= cells->size[v]; j++) {
            ty_check_cancel_here();
            for (int i = 1; i <= cells->size[u]; i++) {
                ptrdiff_t face = (end ? cells->size[axis] + 1 : 1) * cells->step[axis] +
                                 i * cells->step[u] + j * cells->step[v];
                float excess = inwards * flow->velocity[axis][face] - wind;
                if (flow->free[axis][face] > 0 && excess > 0)
                    flow->velocity[axis][face] = inwards * (wind + excess / (1 + excess / 2));
            }
        }
    }
}

void ty_sides_of_density(const ty_flow *flow, float *density)
{
    const ty_fluid_plan *plan = flow->plan;
    for (size_t i = 0; i < plan->solid.count; i++) {
        ty_cells_check_cancel(i);
        ptrdiff_t cell = plan->solid.items[i];
        float sum = 0, count = 0;
        for (int side = 0; side < 6; side++) {
            ptrdiff_t next = cell + (side % 2 ? 1 : -1) * flow->cells.step[side / 2];
            sum += flow->fluid[next] > 0 ? density[next] : 0;
            count += flow->fluid[next];
        }
        density[cell] = count > 0 ? sum / count : 0;
    }
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, end = side % 2;
        bool clear = plan->open[axis][end] || (axis == 1 && (end ? 1 : -1) * plan->settling > 0);
        ty_cells_set_ghosts(&flow->cells, density, 1, (ty_ghost_condition){axis, end, !clear, 0});
    }
}

void ty_sides_of_vectors(const ty_flow *flow, ty_float4 *vectors, bool mirror)
{
    for (int side = 0; side < 6; side++)
        for (int component = 0; component < 3; component++) {
            int axis = side / 2, end = side % 2;
            bool turned = mirror && component == axis && !flow->plan->open[axis][end];
            ty_cells_set_ghosts(&flow->cells, (float *)vectors + component, 4,
                                (ty_ghost_condition){axis, end, turned ? -1 : 1, 0});
        }
}
