#include "render/multiscatter/multiscatter.h"

#include "render/multiscatter/blocked_faces.h"
#include "render/multiscatter/boundary_condition.h"
#include "render/multiscatter/cascade.h"
#include "render/multiscatter/grid_column.h"
#include "render/multiscatter/grid_solve.h"
#include "render/multiscatter/planet.h"
#include "render/multiscatter/view_importance.h"

/* Up to this many domains in a batch each get the full budget of cells. More have to share it. */
static const double full_domains = 4;

/* Domains whose sizes are within this ratio are solved as one batch, and do not light each
 * other. */
static const double batch_range = 2;

typedef struct slice {
    ty_solver_grid *grid;
    int z;
} slice;

typedef struct solver {
    ty_arena *arena, *work;
    ty_marcher *marcher;
    ty_pool *pool;
    ty_solver_thread *threads; /* For each worker. */
    ty_planets planets;
    ty_ms_domains domains;
    TY_LIST(ty_solver_grid) solver_grids;
    TY_LIST(slice) slices;
} solver;

static const ty_solver_thread *thread_of(const solver *s, ty_worker *worker)
{
    ty_solver_thread *thread = &s->threads[worker->index];
    if (!thread->march_thread)
        *thread = ty_solver_thread_create(s->marcher, worker);
    return thread;
}

static const ty_solver_thread *thread_for(const solver *s, ty_worker *worker,
                                          const ty_solver_grid *grid)
{
    const ty_solver_thread *thread = thread_of(s, worker);
    thread->media->least_shadow_cell = ty_max(grid->unit, ty_magnitude(grid->cell) / 4) / 2;
    return thread;
}

static void find_domains(void *context, size_t number, ty_worker *worker)
{
    (void)number;
    solver *s = context;
    const ty_solver_thread *thread = thread_of(s, worker);
    s->planets = ty_planets_find(&worker->persistent, s->marcher, thread);
    s->domains = ty_ms_domains_find(&worker->persistent, s->marcher, thread);
    if (s->domains.count > 0)
        ty_view_importance_find(&worker->persistent, thread);
}

static void sample_slice(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    slice own = s->slices.items[number];
    const ty_solver_thread *thread = thread_for(s, worker, own.grid);
    for (int x = 0; x < own.grid->cache_grid->size[0]; x++)
        ty_solver_grid_sample_column(own.grid, thread, x, own.z);
    ty_blocked_faces_find(own.grid, thread, own.z);
}

static void fill_boundary(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_solver_grid *grid = &s->solver_grids.items[number / 6];
    ty_boundary_condition_fill(grid, thread_for(s, worker, grid), (int)(number % 6));
}

static void solve_grid(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_solver_grid_solve(&s->solver_grids.items[number], &worker->scratch);
}

static void add_count(const solver *s, const char *name, size_t count)
{
    ty_stats_add(s->marcher->scene->stats,
                 (ty_stat){"multiscatter", name, TY_STAT_COUNT, (double)count});
}

static void empty_arenas(const solver *s)
{
    ty_arena_rewind(s->work, (ty_arena_mark){0});
    for (size_t i = 0; i < s->pool->size; i++)
        if (s->threads[i].arena)
            ty_arena_rewind(s->threads[i].arena, (ty_arena_mark){0});
}

/* Solves the next grid of each domain that has one. Returns false if none has. */
static bool solve_level(solver s, ty_ms_domain *const *domains, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (domains[i]->radiance_cache.grids.count < domains[i]->planned_grids)
            TY_PUSH(s.work, s.solver_grids) = ty_solver_grid_create(s.arena, s.work, domains[i]);
    for (size_t i = 0; i < s.solver_grids.count; i++) {
        ty_boundary_conditions_create(&s.solver_grids.items[i], s.work);
        for (int z = 0; z < s.solver_grids.items[i].cache_grid->size[2]; z++)
            TY_PUSH(s.work, s.slices) = (slice){&s.solver_grids.items[i], z};
    }
    ty_pool_run(s.pool, s.slices.count, sample_slice, &s);
    ty_pool_run(s.pool, 6 * s.solver_grids.count, fill_boundary, &s);
    ty_pool_run(s.pool, s.solver_grids.count, solve_grid, &s);
    for (size_t i = 0; i < s.solver_grids.count; i++) {
        s.solver_grids.items[i].domain->radiance_cache.grids.count++;
        s.solver_grids.items[i].domain->radiance_cache.source.is_solved = true;
        add_count(&s, "radiance grids", 1);
        add_count(&s, "grid cells", s.solver_grids.items[i].count);
    }
    empty_arenas(&s);
    return s.solver_grids.count > 0;
}

static bool shares_batch(const ty_ms_domain *first, const ty_ms_domain *other)
{
    return first->open && other->open &&
           batch_range * ty_length(ty_box_size(other->bounds)) >
               ty_length(ty_box_size(first->bounds));
}

static void solve_domains(const solver *s, ty_ms_domains domains)
{
    for (size_t first = 0, end = 0; first < domains.count; first = end) {
        do
            end++;
        while (end < domains.count && shares_batch(domains.items[first], domains.items[end]));
        for (size_t i = first; i < end; i++)
            ty_cascade_plan(s->arena, s->marcher, domains.items[i],
                            ty_min(full_domains / (double)(end - first), 1));
        while (solve_level(*s, domains.items + first, end - first))
            continue;
    }
}

void ty_multiscatter_solve(ty_arena *arena, ty_marcher *marcher, ty_pool *pool)
{
    if (!marcher->media->multiple_scattering)
        return;
    double start = ty_stats_clock();
    solver s = {arena, ty_arena_nest(arena), marcher, pool,
                .threads = TY_NEW_ARRAY(arena, ty_solver_thread, pool->size)};

    ty_pool_run(pool, 1, find_domains, &s);
    for (size_t i = 0; i < s.planets.count; i++)
        ty_multiscatter_lut_fill(s.work, pool, s.planets.items[i]);
    solve_domains(&s, s.domains);
    ty_arena_free(s.work);
    ty_stats_add(marcher->scene->stats,
                 (ty_stat){"multiscatter", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
}
