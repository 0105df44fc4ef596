/* The stages of a fluid must stop when they are told to, though they run on one thread. */
#include "../unit.h"

#include <stdlib.h>
#include <unistd.h>

#include "field/tape/voxels.h"
#include "fluid/cache.h"
#include "fluid/sides.h"

/* It must outlast the arena. */
static ty_monitor monitor;

typedef struct fixture {
    ty_arena *arena;
    ty_fluid_plan plan;
    ty_flow *flow;
    ty_cache cache;
    int rows;
} fixture;

static void prepare(fixture *f, ty_arena *arena)
{
    *f = (fixture){.arena = arena, .plan = {.cells = ty_cells_of((int[]){8, 8, 8})}};
    TY_PUSH(arena, f->plan.solid) = (uint32_t)ty_cell_at(&f->plan.cells, 4, 4, 4);
    f->flow = ty_flow_create(arena, &f->plan);
    monitor.stop = 0;
    arena->errors->monitor = &monitor;
    f->flow->pool = ty_pool_create(arena, 1);
    ty_flow_start(f->flow);
}

static void assert_stops(fixture *f, void (*stage)(void *))
{
    monitor.stop = TY_STOP_LATE;
    assert_fails(f->arena->errors, stage, f, "time limit");
    monitor.stop = 0;
}

static void digest_plan(void *context)
{
    ty_fluid_plan_digest(&((fixture *)context)->plan);
}

static void prepare_sides(void *context)
{
    fixture *f = context;
    ty_sides_prepare(f->arena, f->flow);
}

static void create_pressure_solver(void *context)
{
    fixture *f = context;
    ty_pressure_solver_create(f->arena, &f->flow->cells, f->flow->free);
}

static void set_ghosts(void *context)
{
    const ty_flow *flow = ((fixture *)context)->flow;
    ty_sides_of_vectors(flow, flow->centred, true);
}

static void brake_inflow(void *context)
{
    ty_sides_brake_inflow(((fixture *)context)->flow);
}

static void bound_grid(void *context)
{
    fixture *f = context;
    ty_pyramid_create(f->arena, &(ty_grid){.size = {8, 8, 8}, .values = f->flow->fluid});
}

static void stages_on_one_thread_stop(void **state)
{
    fixture f;
    prepare(&f, *state);
    void (*const stages[])(void *) = {digest_plan, prepare_sides, create_pressure_solver,
                                      set_ghosts,  brake_inflow,  bound_grid};
    for (size_t i = 0; i < TY_COUNT(stages); i++)
        assert_stops(&f, stages[i]);
}

static ty_reduction stop_at_once(const void *context, ty_row row)
{
    (void)row;
    fixture *f = (fixture *)context;
    monitor.stop = TY_STOP_LATE;
    f->rows++;
    return (ty_reduction){0};
}

static void run_rows(void *context)
{
    fixture *f = context;
    ty_cells_run(&f->flow->cells, f->flow->pool, stop_at_once, f);
}

static void a_pass_over_the_cells_stops_within_a_row(void **state)
{
    fixture f;
    prepare(&f, *state);
    assert_fails(f.arena->errors, run_rows, &f, "time limit");
    assert_int_equal(f.rows, 1);
}

static void store(void *context)
{
    fixture *f = context;
    ty_cache_store(&f->cache, f->flow);
}

static void advected(void *context)
{
    fixture *f = context;
    ty_cache_load(&f->cache, f->flow, 0, 0);
}

static void fail_on_warning(void *context, ty_severity severity, const char *text)
{
    (void)context, (void)severity;
    fail_msg("%s", text);
}

static void a_stopped_cache_leaves_no_temporary_and_loses_no_state(void **state)
{
    fixture f;
    prepare(&f, *state);
    const char *temporary = getenv("TMPDIR");
    char *folder = ty_arena_format(f.arena, "%s/tyndall-XXXXXX", temporary ? temporary : "/tmp");
    assert_non_null(mkdtemp(folder));
    f.cache =
        (ty_cache){.folder = folder, .log = &(ty_log){fail_on_warning, NULL}, .scratch = f.arena};
    assert_stops(&f, store);
    assert_int_equal(rmdir(folder), 0);

    assert_true(ty_cache_store(&f.cache, f.flow));
    assert_stops(&f, advected);
    assert_true(ty_cache_load(&f.cache, f.flow, 0, 0));
    assert_int_equal(unlink(ty_arena_format(f.arena, "%s/fluid-%032d-0", folder, 0)), 0);
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(stages_on_one_thread_stop),
        ARENA_TEST(a_pass_over_the_cells_stops_within_a_row),
        ARENA_TEST(a_stopped_cache_leaves_no_temporary_and_loses_no_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
