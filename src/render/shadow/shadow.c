/* A lamp is one point of light, or the weighted sum of several. */
#include "render/shadow/shadow.h"

#include "render/shadow/occlusion.h"

/* A larger or jittered grid gives way to a Fibonacci lattice, whose points line up in no direction,
 * so that a penumbra has as many steps as there are points. */
enum { LATTICE_POINTS = 34, LATTICE_STRIDE = 21 };

/* A point of an area light, by its fractional indices in the grid. */
typedef struct glint {
    double i, j;
    float weight;
} glint;

typedef TY_LIST(glint) glints;

struct ty_shadows {
    const ty_stage *stage;
    glints *areas; /* One for each lamp. */
};

struct ty_shadow_cursor {
    const ty_shadows *shadows;
    ty_occlusion state;
    ty_shafts sum;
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

ty_shadows *ty_shadows_prepare(ty_arena *arena, const ty_stage *stage)
{
    ty_shadows *shadows = TY_NEW(arena, ty_shadows);
    *shadows = (ty_shadows){stage, TY_NEW_ARRAY(arena, glints, stage->lamp_count)};
    for (size_t i = 0; i < stage->lamp_count; i++) {
        const ty_light_area *area = &stage->lamps[i].light.area;
        if (!stage->lamps[i].is_area)
            continue;
        if (area->jitter || (double)area->size[0] * area->size[1] > LATTICE_POINTS)
            add_lattice(arena, area->size, &shadows->areas[i]);
        else
            add_grid(arena, area->size, &shadows->areas[i]);
    }
    return shadows;
}

ty_shadow_cursor *ty_shadow_cursor_create(ty_shadows *shadows, ty_worker *worker)
{
    ty_shadow_cursor *cursor = TY_NEW(&worker->lasting, ty_shadow_cursor);
    cursor->shadows = shadows;
    ty_occlusion_init(&cursor->state, &worker->lasting, shadows->stage);
    return cursor;
}

/* `beam` leads from the ray's origin to the light at `position`. */
static void aim(ty_fan *fan, ty_vec3 position, ty_beam beam)
{
    fan->light = fan->parallel ? beam.direction : position;
    fan->plane = ty_dot(beam.direction, fan->ray.origin) + beam.distance;
}

/* The sum's first shaft is the whole ray, and gathers the points that nothing hides. */
static void add_shafts(ty_shadow_cursor *cursor, float weight)
{
    const ty_lit *lit = &cursor->state.lit;
    for (size_t i = 0; i < lit->shafts.count; i++) {
        ty_shaft shaft = lit->shafts.items[i], *whole = cursor->sum.items;
        shaft.passed = ty_rgb_scale(shaft.passed, weight);
        if (shaft.along.low == whole->along.low && shaft.along.high == whole->along.high)
            whole->passed = ty_rgb_add(whole->passed, shaft.passed);
        else
            TY_PUSH(lit->arena, cursor->sum) = shaft;
    }
}

static const ty_shafts *sum_area(ty_shadow_cursor *cursor, const ty_shadow_query *query)
{
    ty_occlusion *state = &cursor->state;
    const ty_lamp *lamp = state->lamp;
    const ty_ray *ray = &query->ray;
    double nearest = ty_dot(ty_sub(lamp->light.position, ray->origin), ray->direction);
    ty_lamp_axes axes = ty_lamp_axes_for(
        lamp, ty_ray_at(ray, ty_clamp(nearest, query->along.low, query->along.high)));
    ty_shafts *sum = &cursor->sum;
    sum->count = 0;
    TY_PUSH(state->lit.arena, *sum) = (ty_shaft){query->along, ty_rgb_all(0)};
    const glints *points = &cursor->shadows->areas[query->light];
    unsigned intricacy = 0;
    for (const glint *point = points->items; point < TY_END(*points); point++) {
        ty_vec3 offset = ty_lamp_grid_offset(lamp, &axes, point->i, point->j);
        aim(&state->fan, ty_add(lamp->light.position, offset),
            ty_lamp_area_beam(lamp, ray->origin, offset));
        ty_occlude(state, query->along);
        add_shafts(cursor, point->weight);
        intricacy = state->intricacy > intricacy ? state->intricacy : intricacy;
    }
    state->intricacy = intricacy;
    if (ty_rgb_peak(sum->items[0].passed) == 0)
        sum->items[0] = sum->items[--sum->count];
    return sum;
}

const ty_shafts *ty_shadow_shafts(ty_shadow_cursor *cursor, const ty_shadow_query *query)
{
    ty_occlusion *state = &cursor->state;
    const ty_lamp *lamp = &state->stage->lamps[query->light];
    state->lamp = lamp;
    state->precision = query->precision;
    state->murk = query->murk;
    state->fan.ray = query->ray;
    state->fan.parallel = lamp->directional;
    if (lamp->is_area)
        return sum_area(cursor, query);
    aim(&state->fan, lamp->light.position,
        lamp->directional ? ty_lamp_beam(lamp, query->ray.origin) : (ty_beam){0});
    ty_occlude(state, query->along);
    return &state->lit.shafts;
}

bool ty_shadow_was_simple(const ty_shadow_cursor *cursor)
{
    return cursor->state.intricacy <= 1;
}
