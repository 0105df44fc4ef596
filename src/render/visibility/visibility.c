/* An area light is solved as a weighted sum of point lights. */
#include "render/visibility/visibility.h"

#include "render/visibility/solver.h"

/* A larger or jittered grid is replaced by a Fibonacci lattice. Its points line up in no direction,
 * so a penumbra has as many steps as there are points. */
enum { LATTICE_POINTS = 34, LATTICE_STRIDE = 21 };

/* Only so many lights get shadow maps, which are large. */
enum { MOST_SHADOW_MAPS = 3 };

/* A point of an area light, by its fractional indices in the grid. */
typedef struct area_point {
    double i, j;
    float weight;
} area_point;

typedef TY_LIST(area_point) area_points;

struct ty_visibility {
    const ty_render_scene *scene;
    /* For each light. A shadow map may be NULL. */
    area_points *areas;
    const ty_shadow_map **shadow_maps;
};

struct ty_visibility_thread {
    const ty_visibility *visibility;
    ty_visibility_solver solver;
    ty_lit_intervals sum;
};

/* The weight that POV-Ray's subdivision gives to one index: a range is the mean of its halves, and
 * a single step the mean of its ends. */
static float share(int index, int low, int high)
{
    if (index < low || index > high)
        return 0;
    if (high - low <= 1)
        return high > low ? 0.5f : 1;
    return (share(index, low, (low + high) / 2) + share(index, (low + high + 1) / 2, high)) / 2;
}

static void add_grid(ty_arena *arena, const int size[2], area_points *points)
{
    for (int i = 0; i < size[0]; i++)
        for (int j = 0; j < size[1]; j++)
            TY_PUSH(arena, *points) =
                (area_point){i, j, share(i, 0, size[0] - 1) * share(j, 0, size[1] - 1)};
}

static void add_lattice(ty_arena *arena, const int size[2], area_points *points)
{
    for (int k = 0; k < LATTICE_POINTS; k++) {
        double u = (k + 0.5) / LATTICE_POINTS;
        double v = (k * LATTICE_STRIDE % LATTICE_POINTS + 0.5) / LATTICE_POINTS;
        TY_PUSH(arena, *points) =
            (area_point){u * size[0] - 0.5, v * size[1] - 0.5, 1.0f / LATTICE_POINTS};
    }
}

static const ty_shadow_map **make_shadow_maps(ty_arena *arena, ty_pool *pool,
                                              const ty_render_scene *scene)
{
    const ty_shadow_map **maps = TY_NEW_ARRAY(arena, const ty_shadow_map *, scene->light_count);
    for (size_t i = 0, tried = 0; i < scene->light_count && tried < MOST_SHADOW_MAPS; i++) {
        maps[i] = ty_shadow_map_make(arena, pool, scene->world, &scene->lights[i]);
        tried += scene->lights[i].directional;
    }
    return maps;
}

ty_visibility *ty_visibility_prepare(ty_arena *arena, ty_pool *pool, const ty_render_scene *scene)
{
    ty_visibility *visibility = TY_NEW(arena, ty_visibility);
    *visibility = (ty_visibility){scene, TY_NEW_ARRAY(arena, area_points, scene->light_count),
                                  make_shadow_maps(arena, pool, scene)};
    for (size_t i = 0; i < scene->light_count; i++) {
        const ty_light_area *area = &scene->lights[i].source.area;
        if (!scene->lights[i].is_area)
            continue;
        if (area->jitter || (double)area->size[0] * area->size[1] > LATTICE_POINTS)
            add_lattice(arena, area->size, &visibility->areas[i]);
        else
            add_grid(arena, area->size, &visibility->areas[i]);
    }
    return visibility;
}

ty_visibility_thread *ty_visibility_thread_create(ty_visibility *visibility, ty_worker *worker)
{
    ty_visibility_thread *thread = TY_NEW(&worker->persistent, ty_visibility_thread);
    thread->visibility = visibility;
    ty_visibility_solver_init(&thread->solver, &worker->persistent, visibility->scene);
    return thread;
}

/* Points the slice at a light. `to_light` leads from the ray's origin to the light at
 * `position`. */
static void aim(ty_epipolar_slice *slice, ty_vec3 position, ty_light_sample to_light)
{
    slice->light = slice->parallel ? to_light.direction : position;
    slice->plane = ty_dot(to_light.direction, slice->ray.origin) + to_light.distance;
}

/* The sum's first interval is the whole ray, and collects the light points that nothing hides. */
static void add_intervals(ty_visibility_thread *thread, float weight)
{
    const ty_visibility_function *lit = &thread->solver.lit;
    for (size_t i = 0; i < lit->intervals.count; i++) {
        ty_lit_interval interval = lit->intervals.items[i], *whole = thread->sum.items;
        interval.transmittance = ty_rgb_scale(interval.transmittance, weight);
        if (interval.along.low == whole->along.low && interval.along.high == whole->along.high)
            whole->transmittance = ty_rgb_add(whole->transmittance, interval.transmittance);
        else
            TY_PUSH(lit->arena, thread->sum) = interval;
    }
}

static const ty_lit_intervals *sum_area(ty_visibility_thread *thread,
                                        const ty_visibility_query *query)
{
    ty_visibility_solver *solver = &thread->solver;
    const ty_light *light = solver->light;
    const ty_ray *ray = &query->ray;
    double nearest = ty_dot(ty_sub(light->source.position, ray->origin), ray->direction);
    ty_light_axes axes = ty_light_axes_for(
        light, ty_ray_at(ray, ty_clamp(nearest, query->along.low, query->along.high)));
    ty_lit_intervals *sum = &thread->sum;
    sum->count = 0;
    TY_PUSH(solver->lit.arena, *sum) = (ty_lit_interval){query->along, ty_rgb_all(0)};
    const area_points *points = &thread->visibility->areas[query->light];
    unsigned complexity = 0;
    for (const area_point *point = points->items; point < TY_END(*points); point++) {
        ty_vec3 offset = ty_light_grid_offset(light, &axes, point->i, point->j);
        aim(&solver->slice, ty_add(light->source.position, offset),
            ty_light_area_sample(light, ray->origin, offset));
        ty_visibility_solve(solver, query->along);
        add_intervals(thread, point->weight);
        complexity = solver->complexity > complexity ? solver->complexity : complexity;
    }
    solver->complexity = complexity;
    if (ty_rgb_peak(sum->items[0].transmittance) == 0)
        sum->items[0] = sum->items[--sum->count];
    return sum;
}

const ty_lit_intervals *ty_visibility_along(ty_visibility_thread *thread,
                                            const ty_visibility_query *query)
{
    ty_visibility_solver *solver = &thread->solver;
    const ty_light *light = &solver->scene->lights[query->light];
    const ty_shadow_map *map = thread->visibility->shadow_maps[query->light];
    solver->light = light;
    solver->shadow_map =
        map && ty_shadow_map_resolves(map, &query->ray, query->precision) ? map : NULL;
    solver->precision = query->precision;
    solver->min_sigma_t = query->min_sigma_t;
    solver->slice.ray = query->ray;
    solver->slice.parallel = light->directional;
    if (light->is_area)
        return sum_area(thread, query);
    aim(&solver->slice, light->source.position,
        light->directional ? ty_light_sample_at(light, query->ray.origin) : (ty_light_sample){0});
    ty_visibility_solve(solver, query->along);
    return &solver->lit.intervals;
}

bool ty_visibility_was_simple(const ty_visibility_thread *thread)
{
    return thread->solver.complexity <= 1;
}
