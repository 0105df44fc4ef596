#include "render/multiscatter/multiscatter.h"

#include "render/multiscatter/blocked_faces.h"
#include "render/multiscatter/boundary_condition.h"
#include "render/multiscatter/cascade.h"
#include "render/multiscatter/grid_column.h"
#include "render/multiscatter/planet.h"
#include "render/multiscatter/view_importance.h"

/* So many tracts may each have a grid of the usual size; more than that share the cells. */
static const double full_domains = 4;

/* Tracts are solved side by side, unseen by one another, until they are this many times smaller.
 */
static const double batch_range = 2;

typedef struct slice {
    ty_solver_grid *block;
    int z;
} slice;

typedef struct solver {
    ty_arena *arena, *work;
    ty_media *media;
    ty_pool *pool;
    ty_solver_thread *scouts; /* For each worker. */
    ty_planets planets;
    ty_ms_domains domains;
    TY_LIST(ty_solver_grid) blocks;
    TY_LIST(slice) slices;
} solver;

static const ty_solver_thread *scout_of(const solver *s, ty_worker *worker)
{
    ty_solver_thread *scout = &s->scouts[worker->index];
    if (!scout->cursor)
        *scout = ty_solver_thread_create(s->media, worker);
    return scout;
}

static const ty_solver_thread *scout_for(const solver *s, ty_worker *worker,
                                         const ty_solver_grid *block)
{
    const ty_solver_thread *scout = scout_of(s, worker);
    scout->cursor->least_cell = ty_max(block->unit, ty_magnitude(block->cell) / 4) / 2;
    return scout;
}

static void explore(void *context, size_t number, ty_worker *worker)
{
    (void)number;
    solver *s = context;
    const ty_solver_thread *scout = scout_of(s, worker);
    s->planets = ty_air_find(&worker->persistent, s->media, scout);
    s->domains = ty_ms_domains_find(&worker->persistent, s->media, scout);
    if (s->domains.count > 0)
        ty_ms_domains_sight(&worker->persistent, scout);
}

static void sample_slice(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    slice own = s->slices.items[number];
    const ty_solver_thread *scout = scout_for(s, worker, own.block);
    for (int x = 0; x < own.block->grid->size[0]; x++)
        ty_solver_grid_sample_column(own.block, scout->cursor, x, own.z);
    ty_blocked_faces_find(own.block, scout, own.z);
}

static void fill_inlet(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_solver_grid *block = &s->blocks.items[number / 6];
    ty_boundary_condition_fill(block, scout_for(s, worker, block), (int)(number % 6));
}

static void solve_block(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_solver_grid_solve(&s->blocks.items[number], &worker->scratch);
}

static void add_count(const solver *s, const char *name, size_t count)
{
    ty_stats_add(s->media->scene->stats, (ty_stat){"diffuse", name, TY_STAT_COUNT, (double)count});
}

static void empty_arenas(const solver *s)
{
    ty_arena_rewind(s->work, (ty_arena_mark){0});
    for (size_t i = 0; i < s->pool->size; i++)
        if (s->scouts[i].arena)
            ty_arena_rewind(s->scouts[i].arena, (ty_arena_mark){0});
}

/* Solves the next grid of each tract that has one. Returns false if none has. */
static bool solve_level(solver s, ty_ms_domain *const *domains, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (domains[i]->radiance_cache.grids.count < domains[i]->planned)
            TY_PUSH(s.work, s.blocks) = ty_solver_grid_create(s.arena, s.work, domains[i]);
    for (size_t i = 0; i < s.blocks.count; i++)
        for (int z = 0; z < s.blocks.items[i].grid->size[2]; z++)
            TY_PUSH(s.work, s.slices) = (slice){&s.blocks.items[i], z};
    ty_pool_run(s.pool, s.slices.count, sample_slice, &s);
    ty_pool_run(s.pool, 6 * s.blocks.count, fill_inlet, &s);
    ty_pool_run(s.pool, s.blocks.count, solve_block, &s);
    for (size_t i = 0; i < s.blocks.count; i++) {
        s.blocks.items[i].domain->radiance_cache.grids.count++;
        add_count(&s, "grids", 1);
        add_count(&s, "cells", s.blocks.items[i].count);
    }
    empty_arenas(&s);
    return s.blocks.count > 0;
}

static bool goes_with(const ty_ms_domain *first, const ty_ms_domain *other)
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
        while (end < domains.count && goes_with(domains.items[first], domains.items[end]));
        for (size_t i = first; i < end; i++)
            ty_cascade_plan(s->arena, s->media, domains.items[i],
                            ty_min(full_domains / (double)(end - first), 1));
        while (solve_level(*s, domains.items + first, end - first))
            continue;
    }
}

void ty_multiscatter_solve(ty_arena *arena, ty_media *media, ty_pool *pool)
{
    if (!media->multiple_scattering)
        return;
    double start = ty_stats_clock();
    solver s = {arena, ty_arena_nest(arena), media, pool,
                .scouts = TY_NEW_ARRAY(arena, ty_solver_thread, pool->size)};

    ty_pool_run(pool, 1, explore, &s);
    for (size_t i = 0; i < s.planets.count; i++)
        ty_multiscatter_lut_fill(s.work, pool, s.planets.items[i]);
    solve_domains(&s, s.domains);
    ty_arena_free(s.work);
    ty_stats_add(media->scene->stats,
                 (ty_stat){"diffuse", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
}
