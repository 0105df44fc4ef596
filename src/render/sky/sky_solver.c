#include "render/sky/sky_solver.h"

#include "render/sampling/sampling.h"
#include "render/sky/sky_order.h"
#include "render/sky/sky_phase.h"

enum { FINE_ORDERS = 2, FEWEST_ORDERS = 3, MOST_ORDERS = 60 };

/* The orders that are left out form a geometric series, whose ratio is taken to be at most this. */
static const float slowest_decay = 0.97f;

typedef struct solver {
    const ty_sky_problem *problem;
    const ty_sky_layout *layout;
    const ty_sky_direction *directions;
    size_t count;     /* Of the directions. */
    ty_sky_ray *rays; /* By level and elevation. */
    float *matrices;  /* See ty_sky_matrix_start(). */

    ty_rgba *sun_phase; /* By sun, direction and shell. */
    int order;

    /* By site and direction: the sums of the orders, and the latest. */
    ty_rgba *radiance, *source, *last_radiance, *last_source;
    ty_sky_table previous, current; /* The sources of the last order, and of this one. */
    ty_rgba *ground;                /* By sun: the fourth root of what it reflects of the last. */
    ty_rgba *means;                 /* By site: the latest order's mean source. */
    ty_rgba *decay;                 /* By site: this order's mean source over the last's. */
    float *added;                   /* By site: this order's part of the sum. */
    ty_sky_solution solution;
} solver;

static double level_radius(const ty_air_layers *layers, size_t level)
{
    return level < (size_t)layers->count ? layers->items[level].bottom : layers->radii.high;
}

static ty_rgba mean_of(const solver *s, const ty_rgba *values)
{
    ty_rgba sum = {0};
    for (size_t i = 0; i < s->count; i++)
        sum += values[i] * s->directions[i].weight;
    return sum;
}

static void add_order(const solver *s, size_t site)
{
    size_t first = site * s->count;
    for (size_t i = first; i < first + s->count; i++) {
        s->radiance[i] += s->last_radiance[i];
        s->source[i] += s->last_source[i];
    }
    ty_sky_table_store(&s->current, site, s->last_source + first);
    ty_rgba mean = mean_of(s, s->last_source + first);
    s->decay[site] = mean / (s->means[site] + 1e-30f);
    s->means[site] = mean;
    s->added[site] = ty_rgba_peak(mean / (mean_of(s, s->source + first) + 1e-30f));
}

static ty_sky_order order_of(const solver *s)
{
    return (ty_sky_order){s->problem,   s->matrices,
                          s->sun_phase, s->order > 0 ? &s->previous : NULL,
                          s->ground,    s->order >= FINE_ORDERS};
}

static void gather_level(void *context, size_t level, ty_worker *worker)
{
    const solver *s = context;
    ty_sky_order order = order_of(s);
    TY_PICK_KERNELS(ty_sky_order_kernels, s->problem->simd)
        ->gather(&order, s->rays + level * (size_t)s->layout->elevations.count,
                 s->last_radiance + level * (size_t)s->layout->suns.count * s->count,
                 &worker->scratch);
}

static void scatter_block(void *context, size_t block, ty_worker *worker)
{
    const solver *s = context;
    ty_sky_order order = order_of(s);
    TY_PICK_KERNELS(ty_sky_order_kernels, s->problem->simd)
        ->scatter(&order, block, s->last_radiance, s->last_source, &worker->scratch);
}

static void add_level(void *context, size_t level, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    for (size_t sun = 0, suns = (size_t)s->layout->suns.count; sun < suns; sun++)
        add_order(s, level * suns + sun);
}

static void light_ground(const solver *s)
{
    for (size_t sun = 0; sun < (size_t)s->layout->suns.count; sun++) {
        ty_rgba sum = {0};
        for (size_t i = 0; i < s->count; i++)
            sum += s->last_radiance[sun * s->count + i] *
                   (4 * s->directions[i].weight * ty_maxf(s->directions[i].y, 0));
        for (int c = 0; c < 3; c++)
            s->ground[sun][c] = sqrtf(sqrtf(ty_maxf(sum[c] * s->problem->albedo[c], 0)));
    }
}

static void prepare_level(void *context, size_t level, ty_worker *worker)
{
    const solver *s = context;
    size_t count = (size_t)s->layout->elevations.count, row = (size_t)s->layout->azimuths.count;
    for (size_t i = 0; i < count; i++)
        s->rays[level * count + i] =
            ty_sky_ray_trace(&worker->persistent, s->problem,
                             level_radius(&s->layout->layers, level), s->directions[i * row].y);
}

/* A light of colour 1 has the irradiance pi, so its mean radiance is a quarter. */
static void prepare_shell(void *context, size_t shell, ty_worker *worker)
{
    const solver *s = context;
    const ty_sky_layout *layout = s->layout;
    const ty_walk_medium *medium = layout->layers.items->shells[shell].medium;
    if (ty_rgba_is_black(medium->multiple))
        return;
    const ty_phase *phase = &medium->medium->phase;
    size_t row = (size_t)layout->azimuths.count, shells = layout->layers.shell_count;
    ty_rgba *parts = TY_NEW_ARRAY(&worker->scratch, ty_rgba, s->count);
    for (size_t i = 0; i < s->count; i++) {
        size_t elevation = i / row;
        ty_sky_phase_row(layout, s->directions, phase, &s->directions[i],
                         (ty_sky_place){.elevation = (float)elevation, .azimuth = (float)(i % row)},
                         parts);
        for (size_t c = 0; c < 3; c++) {
            float *own = s->matrices + ty_sky_matrix_start(layout, i / TY_SKY_BLOCK, shell, c) +
                         i % TY_SKY_BLOCK;
            for (size_t k = 0; k < s->count; k++)
                own[k * TY_SKY_BLOCK] = parts[k][c];
        }
    }
    for (size_t sun = 0; sun < (size_t)layout->suns.count; sun++) {
        float up = ty_sky_sun_cosine(layout, sun);
        ty_sky_phase_row(layout, s->directions, phase,
                         &(ty_sky_direction){sqrtf(1 - up * up), .y = up},
                         (ty_sky_place){.elevation = ty_sky_elevation(layout, up)}, parts);
        for (size_t i = 0; i < s->count; i++)
            s->sun_phase[(sun * s->count + i) * shells + shell] =
                parts[i] / (4 * s->directions[i].weight);
    }
}

/* Where the sun is far down, each order brings light from farther off and none is small. Such sites
 * are too dark to matter, so only the middle sun, which is about the eye's, is asked. */
static bool has_converged(const solver *s)
{
    size_t suns = (size_t)s->layout->suns.count;
    float most = 0;
    for (size_t site = suns / 2; site < ty_sky_sites(s->layout); site += suns)
        most = ty_maxf(s->added[site], most);
    return s->order >= MOST_ORDERS || (s->order >= FEWEST_ORDERS && most < s->problem->precision);
}

static void store_series(const solver *s, size_t site, ty_rgba *sums, const ty_rgba *last,
                         const ty_sky_table *table)
{
    ty_rgba rest = {0};
    for (int c = 0; c < 3; c++) {
        float ratio = ty_minf(s->decay[site][c],
                              s->added[site] < 2 * s->problem->precision ? slowest_decay : 0.5f);
        rest[c] = ratio / (1 - ratio);
    }
    for (size_t i = site * s->count; i < (site + 1) * s->count; i++)
        sums[i] += last[i] * rest;
    ty_sky_table_store(table, site, sums + site * s->count);
}

static void finish_level(void *context, size_t level, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    size_t suns = (size_t)s->layout->suns.count;
    for (size_t site = level * suns; site < (level + 1) * suns; site++) {
        store_series(s, site, s->radiance, s->last_radiance, &s->solution.radiance);
        store_series(s, site, s->source, s->last_source, &s->current);
        ty_sky_table_refine(&s->solution.source, &s->current, site);
    }
}

static solver solver_for(ty_arena *work, ty_pool *pool, const ty_sky_problem *problem)
{
    const ty_sky_layout *layout = &problem->layout;
    size_t count = ty_sky_directions(layout), sites = ty_sky_sites(layout);
    size_t shells = layout->layers.shell_count, suns = (size_t)layout->suns.count;
    return (solver){
        problem,
        layout,
        ty_sky_directions_make(work, layout),
        count,
        .rays = TY_NEW_ARRAY(work, ty_sky_ray, sites / suns * (size_t)layout->elevations.count),
        .matrices = ty_pool_alloc(pool, work, ty_sky_blocks(layout) * shells * 3 * count,
                                  sizeof(float[TY_SKY_BLOCK])),
        .sun_phase = TY_NEW_ARRAY(work, ty_rgba, suns * count * shells),
        .radiance = TY_POOL_ARRAY(pool, work, ty_rgba, sites * count),
        .source = TY_POOL_ARRAY(pool, work, ty_rgba, sites * count),
        .last_radiance = TY_POOL_ARRAY(pool, work, ty_rgba, sites * count),
        .last_source = TY_POOL_ARRAY(pool, work, ty_rgba, sites * count),
        .previous = ty_sky_table_create(work, pool, layout),
        .current = ty_sky_table_create(work, pool, layout),
        .ground = TY_NEW_ARRAY(work, ty_rgba, suns),
        .means = TY_NEW_ARRAY(work, ty_rgba, sites),
        .decay = TY_NEW_ARRAY(work, ty_rgba, sites),
        .added = TY_NEW_ARRAY(work, float, sites)};
}

typedef struct stage {
    ty_arena *arena;
    ty_pool *pool;
    const ty_sky_problem *problem;
    ty_sky_solution solution;
} stage;

static void add_orders(void *context)
{
    const stage *own = context;
    ty_pool *pool = own->pool;
    ty_arena *work = ty_arena_nest(own->arena);
    solver s = solver_for(work, pool, own->problem);
    size_t levels = (size_t)s.layout->layers.count + 1;
    ty_pool_run(pool, levels, prepare_level, &s);
    ty_pool_run(pool, s.layout->layers.shell_count, prepare_shell, &s);
    do {
        ty_pool_run(pool, levels, gather_level, &s);
        ty_pool_run(pool, ty_sky_blocks(s.layout), scatter_block, &s);
        ty_pool_run(pool, levels, add_level, &s);
        light_ground(&s);
        ty_sky_table spare = s.previous;
        s.previous = s.current;
        s.current = spare;
        s.order++;
    } while (!has_converged(&s));
    s.solution = own->solution;
    ty_pool_run(pool, levels, finish_level, &s);
    ty_arena_free(work);
}

static void exchange_table(ty_archive *archive, const ty_sky_table *table)
{
    size_t size = ty_sky_sites(&table->layout) * sizeof(ty_rgba);
    ty_archive_exchange(archive, table->values, size * ty_sky_directions(&table->layout));
    ty_archive_exchange(archive, table->roots, size);
}

static void exchange_solution(void *context, ty_archive *archive)
{
    const stage *own = context;
    exchange_table(archive, &own->solution.radiance);
    exchange_table(archive, &own->solution.source);
}

ty_sky_solution ty_sky_solve(ty_arena *arena, ty_pool *pool, const ty_sky_problem *problem,
                             ty_prepass *prepass)
{
    ty_sky_solution solution = {ty_sky_table_create(arena, pool, &problem->layout),
                                ty_sky_table_create_finer(arena, pool, &problem->layout)};
    stage own = {arena, pool, problem, solution};
    ty_prepass_solve_alone(prepass, (ty_prepass_stage){add_orders, exchange_solution, &own});
    return solution;
}
