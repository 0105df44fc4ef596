/* The solver against what is known of fluids, and of its methods. */
#include "../unit.h"

#include "fluid/advect.h"
#include "fluid/detail.h"
#include "fluid/diffuse.h"
#include "fluid/sides.h"

#define EACH_CELL(flow)                                  \
    for (int z = 1; z <= (flow)->cells.size[2]; z++)     \
        for (int y = 1; y <= (flow)->cells.size[1]; y++) \
            for (int x = 1; x <= (flow)->cells.size[0]; x++)

#define HERE ty_cell_at(&flow->cells, x, y, z)

static ty_fluid_plan *plan_of(ty_arena *arena, int x, int y, int z)
{
    return TY_CLONE(arena, &(ty_fluid_plan){.cells = ty_cells_of((int[]){x, y, z})});
}

static void add_block(ty_arena *arena, const ty_fluid_plan *plan, ty_cell_list *list,
                      const int low[3], const int high[3])
{
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++)
                TY_PUSH(arena, *list) = (uint32_t)ty_cell_at(&plan->cells, x, y, z);
}

static ty_flow *start(ty_arena *arena, const ty_fluid_plan *plan)
{
    ty_flow *flow = ty_flow_create(arena, plan);
    flow->pool = ty_pool_create(arena, 1);
    ty_flow_start(flow);
    return flow;
}

/* A box of odd sizes with a block in it, of which the bits of `sides` are open. */
static ty_flow *room(ty_arena *arena, unsigned sides)
{
    ty_fluid_plan *plan = plan_of(arena, 27, 13, 18);
    for (int side = 0; side < 6; side++)
        plan->open[side / 2][side % 2] = sides >> side & 1;
    add_block(arena, plan, &plan->solid, (int[]){8, 1, 5}, (int[]){12, 7, 11});
    return start(arena, plan);
}

static void shake(ty_flow *flow, double speed)
{
    ty_rng rng = ty_rng_seed(5);
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < flow->cells.count; i++)
            flow->velocity[axis][i] +=
                flow->free[axis][i] * (float)ty_rng_between(&rng, -speed, speed);
}

static int project(ty_flow *flow)
{
    memset(flow->pressure, 0, flow->cells.count * sizeof(float));
    return ty_project(flow->pressure_solver, flow->pool, flow->velocity, flow->pressure);
}

static double energy_of(const ty_flow *flow)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < flow->cells.count; i++)
            sum += flow->free[axis][i] * pow(flow->velocity[axis][i], 2);
    return sum;
}

static double mass_of(const ty_flow *flow)
{
    double sum = 0;
    EACH_CELL(flow)
    sum += flow->fluid[HERE] * flow->advected.density[HERE];
    return sum;
}

static double height_of(const ty_flow *flow)
{
    double sum = 0;
    EACH_CELL(flow)
    sum += (double)y * flow->fluid[HERE] * flow->advected.density[HERE];
    return sum / mass_of(flow);
}

/* The greatest, over the greatest speed. */
static double divergence_of(const ty_flow *flow)
{
    double most = 0, speed = 0;
    EACH_CELL(flow)
    {
        double outflow = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float *face = flow->velocity[axis] + HERE;
            outflow += face[flow->cells.step[axis]] - face[0];
            speed = fmax(speed, fmaxf(fabsf(face[0]), fabsf(face[flow->cells.step[axis]])));
        }
        most = fmax(most, fabs(outflow));
    }
    return most / speed;
}

static void projection_leaves_no_divergence(void **state)
{
    static const unsigned sides[] = {0, 1, 2, 8, 15, 63};
    for (size_t i = 0; i < TY_COUNT(sides); i++) {
        ty_flow *flow = room(*state, sides[i]);
        shake(flow, 1);
        double before = energy_of(flow);
        assert_true(divergence_of(flow) > 1);
        assert_in_range(project(flow), 1, 20);
        assert_true(divergence_of(flow) < 1e-4);

        double after = energy_of(flow);
        assert_true(after < before && after > before / 2);
        assert_int_equal(project(flow), 0);
        assert_true(energy_of(flow) == after);
    }
}

static void projection_removes_a_gradient(void **state)
{
    ty_flow *flow = room(*state, 0);
    ty_rng rng = ty_rng_seed(2);
    float *potential = flow->spare[0];
    EACH_CELL(flow)
    potential[HERE] = (float)(ty_rng_unit(&rng) + 0.1 * x);
    EACH_CELL(flow)
    for (int axis = 0; axis < 3; axis++)
        flow->velocity[axis][HERE] =
            flow->free[axis][HERE] * (potential[HERE] - potential[HERE - flow->cells.step[axis]]);
    double before = energy_of(flow);
    project(flow);
    assert_true(energy_of(flow) < 1e-8 * before);
}

static void multigrid_needs_no_more_rounds_on_a_finer_grid(void **state)
{
    int rounds[2];
    for (int i = 0; i < 2; i++) {
        ty_flow *flow = start(*state, plan_of(*state, 16 << 2 * i, 8 << 2 * i, 8 << 2 * i));
        EACH_CELL(flow)
        flow->velocity[1][HERE] = flow->free[1][HERE] * (float)(x < flow->cells.size[0] / 3);
        rounds[i] = project(flow);
    }
    assert_in_range(rounds[1], 1, rounds[0] + 3);
}

static ty_fluid_plan *storm(ty_arena *arena, double step)
{
    ty_fluid_plan *plan = plan_of(arena, 24, 12, 10);
    plan->open[0][0] = plan->open[0][1] = true;
    plan->wind = ty_vec(step, 0, 0);
    plan->buoyancy = -0.1 * step * step;
    plan->settling = plan->dissipation = 0.01 * step;
    plan->viscosity = plan->diffusion = 0.02 * step;
    plan->vorticity = 0.2 * step;
    plan->bubbles = (ty_bubbles){5, 2, ty_vec(-step, 0, 0)};
    plan->detailed = true;
    add_block(arena, plan, &plan->solid, (int[]){10, 1, 3}, (int[]){13, 5, 7});
    ty_fluid_source source = {.rate = step, .until = INFINITY};
    add_block(arena, plan, &source.cells, (int[]){1, 1, 1}, (int[]){3, 6, 10});
    TY_PUSH(arena, plan->sources) = source;
    return plan;
}

static void no_flow_crosses_a_wall(void **state)
{
    ty_flow *flow = start(*state, storm(*state, 1));
    for (int i = 0; i < 20; i++) {
        ty_flow_step(flow);
        assert_true(divergence_of(flow) < 1e-4);
    }
    double out = 0;
    EACH_CELL(flow)
    {
        for (int axis = 0; axis < 3; axis++)
            if (flow->fluid[HERE] == 0)
                assert_true(flow->velocity[axis][HERE] == 0 &&
                            flow->velocity[axis][HERE + flow->cells.step[axis]] == 0);
        assert_true(y > 1 || flow->velocity[1][HERE] == 0);
        assert_true(z < 10 || flow->velocity[2][HERE + flow->cells.step[2]] == 0);
        out += x == 24 ? flow->velocity[0][HERE + 1] : 0;
    }
    assert_float_equal(out, 12 * 10, 0.1); /* All that the wind brings in. */
}

static void wind_into_a_sealed_room_does_no_harm(void **state)
{
    ty_fluid_plan *plan = storm(*state, 1);
    add_block(*state, plan, &plan->solid, (int[]){18, 1, 1}, (int[]){18, 12, 10});
    ty_flow *flow = start(*state, plan);
    for (int i = 0; i < 10; i++)
        ty_flow_step(flow);
    assert_true(divergence_of(flow) < 1e-4);
    assert_true(flow->advected.density[ty_cell_at(&flow->cells, 21, 3, 5)] == 0);
}

static void any_step_is_stable(void **state)
{
    static const double steps[] = {1e-3, 1, 7, 300, 1e5};
    for (size_t k = 0; k < TY_COUNT(steps); k++) {
        ty_flow *flow = start(*state, storm(*state, steps[k]));
        for (int i = 0; i < 40; i++)
            ty_flow_step(flow);
        assert_true(isfinite(energy_of(flow)) && mass_of(flow) > 0);
        EACH_CELL(flow)
        assert_true(flow->advected.density[HERE] >= 0 && flow->advected.density[HERE] <= 1);
    }
}

static void an_unforced_flow_loses_energy_at_any_step(void **state)
{
    static const double speeds[] = {0.5, 5, 500};
    for (size_t k = 0; k < TY_COUNT(speeds); k++) {
        ty_flow *flow = room(*state, 0);
        shake(flow, speeds[k]);
        project(flow);
        for (int i = 0; i < 10; i++) {
            double before = energy_of(flow);
            ty_flow_step(flow);
            assert_true(energy_of(flow) < before);
        }
    }
}

static void speckle(ty_flow *flow, double low, double high)
{
    ty_rng rng = ty_rng_seed(3);
    EACH_CELL(flow)
    flow->advected.density[HERE] = (float)ty_rng_between(&rng, low, high);
    ty_sides_of_density(flow, flow->advected.density);
}

static void whole_cells_a_step_shift_a_field_exactly(void **state)
{
    ty_fluid_plan *plan = plan_of(*state, 16, 9, 9);
    memset(plan->open, true, sizeof plan->open);
    plan->wind = ty_vec(2, -1, 1);
    ty_flow *flow = start(*state, plan);
    speckle(flow, 0.25, 0.5);
    const float *after = ty_flow_look_ahead(flow, 1)->density;
    EACH_CELL(flow)
    if (x > 2 && y < 9 && z > 1)
        assert_true(after[HERE] ==
                    flow->advected.density[ty_cell_at(&flow->cells, x - 2, y + 1, z - 1)]);
}

static void advection_makes_no_new_extremes(void **state)
{
    static const double parts[] = {0.1, 1, 40};
    ty_flow *flow = start(*state, plan_of(*state, 12, 12, 12));
    shake(flow, 1);
    project(flow);
    speckle(flow, 0.3, 0.6);
    for (size_t k = 0; k < TY_COUNT(parts); k++) {
        const float *after = ty_flow_look_ahead(flow, parts[k])->density;
        EACH_CELL(flow)
        assert_true(after[HERE] >= 0.3f && after[HERE] <= 0.6f);
    }
}

typedef struct decay {
    double energy, mass; /* Each over its exact value. */
} decay;

/* The Taylor-Green vortex on [0, 2 pi]^2 slips along those sides, so walls stand for its period. It
 * runs to the time 2 at a viscosity of 0.05, with a blob in it. */
static decay taylor_green(ty_arena *arena, int side)
{
    double h = 2 * TY_PI / side, steps = ceil(2 / h), dt = 2 / steps;
    ty_fluid_plan *plan = plan_of(arena, side, side, 1);
    plan->viscosity = 0.05 * dt / (h * h);
    ty_flow *flow = start(arena, plan);
    EACH_CELL(flow)
    {
        double across = (x - 0.5) * h, up = (y - 0.5) * h;
        flow->velocity[0][HERE] = (float)(sin(across - h / 2) * cos(up) * dt / h);
        flow->velocity[1][HERE] = (float)(-cos(across) * sin(up - h / 2) * dt / h);
        flow->advected.density[HERE] =
            (float)exp(-(pow(across - 2, 2) + pow(up - 1.5, 2)) / (2 * 0.4 * 0.4));
    }
    ty_sides_of_density(flow, flow->advected.density);
    double energy = energy_of(flow), mass = mass_of(flow);
    while (flow->steps < steps)
        ty_flow_step(flow);
    return (decay){energy_of(flow) / energy / exp(-4 * 0.05 * 2), mass_of(flow) / mass};
}

static void the_vortex_converges_at_first_order_and_keeps_its_mass(void **state)
{
    double last = NAN;
    for (int side = 32; side <= 128; side *= 2) {
        decay found = taylor_green(*state, side);
        double error = 1 - found.energy;
        print_message("%d cells: energy %.4f, mass %.4f\n", side, found.energy, found.mass);
        assert_true(side == 32 ? error > 0 && error < 0.15
                               : last / error > 1.7 && last / error < 2.3);
        assert_float_equal(found.mass, 1, 0.01);
        last = error;
    }
}

static ty_flow *puff(ty_arena *arena, ty_fluid_plan stated)
{
    stated.cells = ty_cells_of((int[]){24, 40, 24});
    ty_flow *flow = start(arena, TY_CLONE(arena, &stated));
    EACH_CELL(flow)
    flow->advected.density[HERE] =
        (float)exp(-(pow(x - 12.5, 2) + pow(y - 20, 2) + pow(z - 12.5, 2)) / 18);
    ty_sides_of_density(flow, flow->advected.density);
    return flow;
}

static void a_rising_puff_keeps_its_mass(void **state)
{
    ty_flow *flow = puff(*state, (ty_fluid_plan){.buoyancy = 0.1});
    double mass = mass_of(flow);
    while (flow->steps < 20)
        ty_flow_step(flow);
    assert_true(height_of(flow) > 23);
    assert_float_equal(mass_of(flow) / mass, 1, 0.01);
}

static void dust_settles_and_fades_at_its_rates(void **state)
{
    ty_flow *flow = puff(*state, (ty_fluid_plan){.settling = 0.3, .dissipation = 0.05});
    double mass = mass_of(flow);
    while (flow->steps < 10)
        ty_flow_step(flow);
    assert_float_equal(height_of(flow), 17, 0.05);
    assert_float_equal(mass_of(flow) / mass, exp(-0.5), 0.006);
}

static void diffusion_adds_twice_its_amount_to_the_variance(void **state)
{
    ty_flow *flow = puff(*state, (ty_fluid_plan){0});
    double mass = mass_of(flow), variance = 0;
    ty_diffuse_density(flow, flow->advected.density, 1.5);
    EACH_CELL(flow)
    variance += pow(y - 20, 2) * flow->advected.density[HERE] / mass;
    assert_float_equal(variance, 9 + 3, 0.01);
    ty_diffuse_density(flow, flow->advected.density, 1e20);
    assert_float_equal(mass_of(flow) / mass, 1, 1e-5);
    assert_float_equal(height_of(flow), 20.5, 1e-3);
}

static void confinement_keeps_eddies_alive(void **state)
{
    double last = 0;
    for (int i = 0; i < 3; i++) {
        ty_flow *flow = puff(*state, (ty_fluid_plan){.buoyancy = 0.1, .vorticity = 0.1 * i});
        while (flow->steps < 15)
            ty_flow_step(flow);
        assert_true(energy_of(flow) > 1.1 * last);
        last = energy_of(flow);
    }
}

/* In an even wind of a cell a step, the detailed grid of one step is that of the last, moved on. */
static void detail_travels_with_the_flow(void **state)
{
    ty_fluid_plan *plan = plan_of(*state, 40, 8, 8);
    plan->open[0][0] = plan->open[0][1] = plan->detailed = true;
    plan->wind = ty_vec(1, 0, 0);
    ty_flow *flow = start(*state, plan);
    speckle(flow, 0.5, 0.5);
    ty_detail detail = {1, 2};
    const ty_grid *grids[2];
    for (int i = 0; i < 2; i++) {
        while (flow->steps < 5 + i)
            ty_flow_step(flow);
        grids[i] = ty_detail_grid(*state, flow, &flow->advected, flow->steps, detail);
    }
    double followed = 0, still = 0;
    for (size_t x = 40; x < 64; x++)
        for (size_t y = 0; y < 16; y++) {
            followed += fabsf(ty_grid_at(grids[1], x + 2, y, 8) - ty_grid_at(grids[0], x, y, 8));
            still += fabsf(ty_grid_at(grids[1], x, y, 8) - ty_grid_at(grids[0], x, y, 8));
        }
    assert_true(still / (24 * 16) > 0.03 && followed < still / 3);
}

static ty_reduction number_row(const void *context, ty_row row)
{
    (void)context;
    double number = row.y + 70 * (row.z - 1);
    return (ty_reduction){number, number};
}

/* There are more of them than the pool is given at once. */
static void every_row_is_totalled_once(void **state)
{
    ty_cells cells = ty_cells_of((int[]){20, 70, 130});
    ty_pool *pool = ty_pool_create(*state, 3);
    ty_reduction total = ty_cells_run(&cells, pool, number_row, NULL);
    ty_pool_free(pool);
    assert_within(total.peak, 9100, 0);
    assert_within(total.sum, 9100.0 * 9101 / 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_row_is_totalled_once),
        ARENA_TEST(projection_leaves_no_divergence),
        ARENA_TEST(projection_removes_a_gradient),
        ARENA_TEST(multigrid_needs_no_more_rounds_on_a_finer_grid),
        ARENA_TEST(no_flow_crosses_a_wall),
        ARENA_TEST(wind_into_a_sealed_room_does_no_harm),
        ARENA_TEST(any_step_is_stable),
        ARENA_TEST(an_unforced_flow_loses_energy_at_any_step),
        ARENA_TEST(whole_cells_a_step_shift_a_field_exactly),
        ARENA_TEST(advection_makes_no_new_extremes),
        ARENA_TEST(the_vortex_converges_at_first_order_and_keeps_its_mass),
        ARENA_TEST(a_rising_puff_keeps_its_mass),
        ARENA_TEST(dust_settles_and_fades_at_its_rates),
        ARENA_TEST(diffusion_adds_twice_its_amount_to_the_variance),
        ARENA_TEST(confinement_keeps_eddies_alive),
        ARENA_TEST(detail_travels_with_the_flow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
