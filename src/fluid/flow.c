#include "fluid/flow.h"

#include "fluid/advect.h"
#include "fluid/diffuse.h"
#include "fluid/forces.h"
#include "fluid/sides.h"

/* A lower density becomes 0, so that clear air stays exactly clear. */
static const float least_density = 1e-4f;

typedef struct dissipation {
    float *density;
    float kept;
} dissipation;

typedef struct clearing {
    void *field;
    size_t size; /* Of one cell's value. */
} clearing;

static ty_advected create_advected(ty_arena *arena, const ty_fluid_plan *plan)
{
    ty_advected advected = {.density = TY_NEW_ARRAY(arena, float, plan->cells.count)};
    for (int k = 0; k < TY_DETAIL_LAYERS && plan->detailed; k++)
        advected.displacements[k] = TY_NEW_ARRAY(arena, ty_float4, plan->cells.count);
    return advected;
}

ty_flow *ty_flow_create(ty_arena *arena, const ty_fluid_plan *plan)
{
    ty_flow *flow = TY_NEW(arena, ty_flow);
    size_t count = plan->cells.count;
    *flow = (ty_flow){.plan = plan,
                      .cells = plan->cells,
                      .advected = create_advected(arena, plan),
                      .next = create_advected(arena, plan)};
    float **fields[] = {&flow->velocity[0], &flow->velocity[1], &flow->velocity[2], &flow->pressure,
                        &flow->fluid,       &flow->free[0],     &flow->free[1],     &flow->free[2],
                        &flow->spare[0],    &flow->spare[1]};
    for (size_t i = 0; i < TY_COUNT(fields); i++)
        *fields[i] = TY_NEW_ARRAY(arena, float, count);
    ty_float4 **vectors[] = {&flow->centred, &flow->paths[0], &flow->paths[1]};
    for (size_t i = 0; i < TY_COUNT(vectors); i++)
        *vectors[i] = TY_NEW_ARRAY(arena, ty_float4, count);
    ty_sides_prepare(arena, flow);
    flow->pressure_solver = ty_pressure_solver_create(arena, &flow->cells, flow->free);
    return flow;
}

static ty_reduction clear_row(const void *context, ty_row row)
{
    const clearing *c = context;
    memset((char *)c->field + (size_t)row.first * c->size, 0,
           (size_t)(row.end - row.first) * c->size);
    return (ty_reduction){0};
}

static void clear(const ty_flow *flow, void *field, size_t size)
{
    ty_whole_field_run(&flow->cells, flow->pool, clear_row, &(clearing){field, size});
}

static void clear_displacement(const ty_flow *flow, int layer)
{
    if (flow->plan->detailed)
        clear(flow, flow->advected.displacements[layer], sizeof(ty_float4));
}

static ty_reduction start_wind(const void *context, ty_row row)
{
    const ty_flow *flow = context;
    for (int axis = 0; axis < 3; axis++)
        for (ptrdiff_t i = row.first; i < row.end; i++)
            if (flow->free[axis][i] > 0)
                flow->velocity[axis][i] = (float)flow->plan->wind.at[axis];
    return (ty_reduction){0};
}

/* The wind blows from the start. The pressure that sets it going would be a poor first guess for
 * the next step, so it is cleared. */
void ty_flow_start(ty_flow *flow)
{
    flow->steps = 0;
    ty_faces_run(&flow->cells, flow->pool, start_wind, flow);
    clear(flow, flow->pressure, sizeof(float));
    ty_project(flow->pressure_solver, flow->pool, flow->velocity, flow->pressure);
    clear(flow, flow->pressure, sizeof(float));
    clear(flow, flow->advected.density, sizeof(float));
    for (int k = 0; k < TY_DETAIL_LAYERS; k++)
        clear_displacement(flow, k);
}

static ty_reduction dissipate_row(const void *context, ty_row row)
{
    const dissipation f = *(const dissipation *)context;
#pragma omp simd
    for (ptrdiff_t i = row.first; i < row.end; i++)
        f.density[i] = f.density[i] * f.kept > least_density ? f.density[i] * f.kept : 0;
    return (ty_reduction){0};
}

static void pour(const ty_flow *flow, const ty_fluid_source *source, double part)
{
    float filled = (float)-expm1(-source->rate * ty_clamp(source->until - flow->steps, 0, part));
    for (size_t i = 0; i < source->cells.count; i++) {
        ty_cells_check_cancel(i);
        float *density = &flow->next.density[source->cells.items[i]];
        *density += (1 - *density) * filled;
    }
}

const ty_advected *ty_flow_look_ahead(ty_flow *flow, double part)
{
    const ty_fluid_plan *plan = flow->plan;
    float *density = flow->next.density;
    ty_trace_paths(flow, part);
    ty_advect_density(flow, part);
    ty_diffuse_density(flow, density, plan->diffusion * part);
    ty_cells_run(&flow->cells, flow->pool, dissipate_row,
                 &(dissipation){density, (float)exp(-plan->dissipation * part)});
    for (size_t i = 0; i < plan->sources.count; i++)
        pour(flow, &plan->sources.items[i], part);
    ty_sides_of_density(flow, density);
    return &flow->next;
}

void ty_flow_step(ty_flow *flow)
{
    ty_advected moved = *ty_flow_look_ahead(flow, 1);
    flow->next = flow->advected;
    flow->advected = moved;

    ty_advect_velocity(flow);
    ty_diffuse_velocity(flow, flow->plan->viscosity);
    ty_apply_forces(flow);
    ty_sides_brake_inflow(flow);
    ty_project(flow->pressure_solver, flow->pool, flow->velocity, flow->pressure);

    flow->steps++;
    for (int k = 0; k < TY_DETAIL_LAYERS; k++)
        if (ty_layer_age(k, flow->steps) == 0)
            clear_displacement(flow, k);
}
