/* A light is one point of light, or the weighted sum of several. */
#include "render/visibility/visibility.h"

#include "render/visibility/solver.h"

/* A larger or jittered grid gives way to a Fibonacci lattice, whose points line up in no direction,
 * so that a penumbra has as many steps as there are points. */
enum { LATTICE_POINTS = 34, LATTICE_STRIDE = 21 };

/* A point of an area light, by its fractional indices in the grid. */
typedef struct glint {
    double i, j;
    float weight;
} glint;

typedef TY_LIST(glint) glints;

struct ty_visibility {
    const ty_render_scene *scene;
    glints *areas; /* One for each light. */
};

struct ty_visibility_thread {
    const ty_visibility *shadows;
    ty_visibility_solver state;
    ty_lit_intervals sum;
};

/* The share of one index, when a range is the mean of its halves and a step that of its ends. */
static float share(int index, int low, int high)
{
    if (index < low || index > high)
        return 0;
    if (high - low <= 1)
        return high > low ? 0.5f : 1;
    return (share(index, low, (low + high) / 2) + share(index, (low + high + 1) / 2, high)) / 2;
}

static void add_grid(ty_arena *arena, const int size[2], glints *points)
{
    for (int i = 0; i < size[0]; i++)
        for (int j = 0; j < size[1]; j++)
            TY_PUSH(arena, *points) =
                (glint){i, j, share(i, 0, size[0] - 1) * share(j, 0, size[1] - 1)};
}

static void add_lattice(ty_arena *arena, const int size[2], glints *points)
{
    for (int k = 0; k < LATTICE_POINTS; k++) {
        double u = (k + 0.5) / LATTICE_POINTS;
        double v = (k * LATTICE_STRIDE % LATTICE_POINTS + 0.5) / LATTICE_POINTS;
        TY_PUSH(arena, *points) =
            (glint){u * size[0] - 0.5, v * size[1] - 0.5, 1.0f / LATTICE_POINTS};
    }
}

ty_visibility *ty_visibility_prepare(ty_arena *arena, const ty_render_scene *scene)
{
    ty_visibility *shadows = TY_NEW(arena, ty_visibility);
    *shadows = (ty_visibility){scene, TY_NEW_ARRAY(arena, glints, scene->light_count)};
    for (size_t i = 0; i < scene->light_count; i++) {
        const ty_light_area *area = &scene->lights[i].source.area;
        if (!scene->lights[i].is_area)
            continue;
        if (area->jitter || (double)area->size[0] * area->size[1] > LATTICE_POINTS)
            add_lattice(arena, area->size, &shadows->areas[i]);
        else
            add_grid(arena, area->size, &shadows->areas[i]);
    }
    return shadows;
}

ty_visibility_thread *ty_visibility_thread_create(ty_visibility *shadows, ty_worker *worker)
{
    ty_visibility_thread *cursor = TY_NEW(&worker->persistent, ty_visibility_thread);
    cursor->shadows = shadows;
    ty_visibility_solver_init(&cursor->state, &worker->persistent, shadows->scene);
    return cursor;
}

/* `beam` leads from the ray's origin to the light at `position`. */
static void aim(ty_epipolar_slice *fan, ty_vec3 position, ty_light_sample beam)
{
    fan->light = fan->parallel ? beam.direction : position;
    fan->plane = ty_dot(beam.direction, fan->ray.origin) + beam.distance;
}

/* The sum's first shaft is the whole ray, and gathers the points that nothing hides. */
static void add_shafts(ty_visibility_thread *cursor, float weight)
{
    const ty_visibility_function *lit = &cursor->state.lit;
    for (size_t i = 0; i < lit->shafts.count; i++) {
        ty_lit_interval shaft = lit->shafts.items[i], *whole = cursor->sum.items;
        shaft.passed = ty_rgb_scale(shaft.passed, weight);
        if (shaft.along.low == whole->along.low && shaft.along.high == whole->along.high)
            whole->passed = ty_rgb_add(whole->passed, shaft.passed);
        else
            TY_PUSH(lit->arena, cursor->sum) = shaft;
    }
}

static const ty_lit_intervals *sum_area(ty_visibility_thread *cursor,
                                        const ty_visibility_query *query)
{
    ty_visibility_solver *state = &cursor->state;
    const ty_light *light = state->light;
    const ty_ray *ray = &query->ray;
    double nearest = ty_dot(ty_sub(light->source.position, ray->origin), ray->direction);
    ty_light_axes axes = ty_light_axes_for(
        light, ty_ray_at(ray, ty_clamp(nearest, query->along.low, query->along.high)));
    ty_lit_intervals *sum = &cursor->sum;
    sum->count = 0;
    TY_PUSH(state->lit.arena, *sum) = (ty_lit_interval){query->along, ty_rgb_all(0)};
    const glints *points = &cursor->shadows->areas[query->light];
    unsigned intricacy = 0;
    for (const glint *point = points->items; point < TY_END(*points); point++) {
        ty_vec3 offset = ty_light_grid_offset(light, &axes, point->i, point->j);
        aim(&state->fan, ty_add(light->source.position, offset),
            ty_light_area_sample(light, ray->origin, offset));
        ty_visibility_solve(state, query->along);
        add_shafts(cursor, point->weight);
        intricacy = state->intricacy > intricacy ? state->intricacy : intricacy;
    }
    state->intricacy = intricacy;
    if (ty_rgb_peak(sum->items[0].passed) == 0)
        sum->items[0] = sum->items[--sum->count];
    return sum;
}

const ty_lit_intervals *ty_visibility_along(ty_visibility_thread *cursor,
                                            const ty_visibility_query *query)
{
    ty_visibility_solver *state = &cursor->state;
    const ty_light *light = &state->scene->lights[query->light];
    state->light = light;
    state->precision = query->precision;
    state->min_sigma_t = query->min_sigma_t;
    state->fan.ray = query->ray;
    state->fan.parallel = light->directional;
    if (light->is_area)
        return sum_area(cursor, query);
    aim(&state->fan, light->source.position,
        light->directional ? ty_light_sample_at(light, query->ray.origin) : (ty_light_sample){0});
    ty_visibility_solve(state, query->along);
    return &state->lit.shafts;
}

bool ty_visibility_was_simple(const ty_visibility_thread *cursor)
{
    return cursor->state.intricacy <= 1;
}
