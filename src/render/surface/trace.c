#include "render/surface/trace.h"

#include <string.h>

#include "base/monitor.h"
#include "render/surface/lighting.h"
#include "render/surface/segment_shading.h"
#include "render/surface/shade.h"

enum {
    CROSSING_LIMIT = 1 << 20,   /* On the surfaces along one chain of rays. */
    CROSSINGS_PER_RENEWAL = 32, /* Each crossing may leave a list of interiors as garbage. */
};

static ty_rgba follow(ty_tracer *tracer, ty_ray_state *state);

ty_rgba ty_follow_secondary(ty_tracer *tracer, ty_secondary_ray secondary)
{
    int path_count = tracer->path_count;
    tracer->path_count = (path_count + secondary.peers - 1) / secondary.peers;
    ty_rgba found = follow(tracer, &secondary.state);
    tracer->path_count = path_count;
    if (secondary.exponent == 1)
        return secondary.tint * found;
    ty_rgba gain = ty_rgba_with_transparency(ty_rgba_all(tracer->settings->gain), 1);
    return secondary.tint * gain * ty_rgba_power(found / gain, secondary.exponent);
}

/* Follows the secondary rays above `first` by recursion, except for the lowest. That one replaces
 * `state`, so that clear surfaces need no recursion. Returns false if there is none to go on
 * with. */
static bool follow_secondaries(ty_tracer *tracer, size_t first, ty_composite *sum,
                               ty_ray_state *state)
{
    while (tracer->secondary_rays.count > first) {
        const ty_secondary_ray *secondary =
            &tracer->secondary_rays.items[--tracer->secondary_rays.count];
        if (!ty_is_worth_following(tracer, &secondary->state))
            continue;
        if (tracer->secondary_rays.count == first && secondary->exponent == 1 &&
            secondary->peers == 1) {
            sum->throughput *= secondary->tint;
            *state = secondary->state;
            return true;
        }
        sum->radiance += sum->throughput * ty_follow_secondary(tracer, *secondary);
    }
    return false;
}

static void log_segment(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit)
{
    struct ty_segment_log *log = &tracer->log;
    if (ty_interior_stack_is_clear(state->inside) && log->count < log->capacity)
        log->segments[log->count++] = ty_segment_of(tracer, state, hit);
    if (hit)
        ty_shade(tracer, state, hit);
}

static ty_rgba follow(ty_tracer *tracer, ty_ray_state *state)
{
    ty_interior_stack **spare = tracer->interior_pool.spare;
    size_t first = tracer->secondary_rays.count;
    ty_composite sum = {.throughput = {1, 1, 1, 1}};
    for (int i = 0; i < CROSSING_LIMIT; i++) {
        ty_cast cast;
        ty_cast_set(&cast, tracer, state);
        ty_hit hit;
        const ty_solid *world = state->level == 1 ? tracer->in_view : tracer->scene->world;
        bool met = world->child_count > 0 && ty_solid_nearest(world, &tracer->probe, &cast, &hit);
        tracer->counts.rays++;
        ty_check_cancel(tracer->arena->errors);
        if (met && state->travelled == 0)
            tracer->first_distance = hit.distance;
        if (tracer->mode == TY_TRACE_VISIBILITY)
            log_segment(tracer, state, met ? &hit : NULL);
        else
            ty_shade_segment(tracer, &sum, state, &(ty_segment_end){.hit = met ? &hit : NULL});
        if (!follow_secondaries(tracer, first, &sum, state))
            break;
        if ((i + 1) % CROSSINGS_PER_RENEWAL == 0)
            state->inside = ty_interior_stack_renew(&tracer->interior_pool, spare, state->inside);
    }
    tracer->interior_pool.spare = spare;
    return sum.radiance;
}

static uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void ty_trace_begin(ty_tracer *tracer, double x, double y)
{
    tracer->x = x;
    tracer->y = y;
    tracer->rng.state = ty_mix(bits_of(x)) + bits_of(y);
}

ty_ray_state ty_camera_ray_state(ty_tracer *tracer, const ty_ray *ray, uint32_t path)
{
    const ty_render_scene *scene = tracer->scene;
    return (ty_ray_state){
        .ray = *ray,
        .inside = scene->camera.moves_origin
                      ? ty_interior_stack_at(&tracer->interior_pool, scene->world, ray->origin)
                      : tracer->camera_inside,
        .weight = 1,
        .throughput = 1,
        .level = 1,
        .path = path,
        .hidden = TY_OBJECT_NO_IMAGE};
}

ty_rgba ty_trace_end(ty_tracer *tracer, ty_rgba sample)
{
    const float brightest = 1e30f;
    tracer->counts.samples++;
    if (isfinite(ty_rgba_norm(sample)))
        return sample;
    tracer->counts.non_finite++;
    for (int i = 0; i < 4; i++)
        sample[i] = isnan(sample[i]) ? 0 : fminf(fmaxf(sample[i], -brightest), brightest);
    return sample;
}

ty_rgba ty_trace_camera_ray(ty_tracer *tracer, const ty_ray *ray, uint32_t path)
{
    ty_interior_stack **spare = tracer->interior_pool.spare;
    ty_ray_state state = ty_camera_ray_state(tracer, ray, path);
    ty_rgba found = follow(tracer, &state);
    tracer->interior_pool.spare = spare;
    return ty_trace_end(tracer, found);
}

ty_rgba ty_trace_pinhole(ty_tracer *tracer, double x, double y)
{
    ty_ray ray;
    if (!ty_camera_ray(&tracer->scene->camera, x, y, &ray))
        return ty_trace_no_ray(tracer);
    ty_trace_begin(tracer, x, y);
    return ty_trace_camera_ray(tracer, &ray, 1);
}

ty_rgba ty_trace_indirect(ty_tracer *tracer, const ty_ray *ray, const ty_interior_stack *inside,
                          double *distance)
{
    ty_ray_state state = {.ray = *ray,
                          .inside = inside,
                          .weight = 1,
                          .throughput = 1,
                          .level = 2,
                          .bounces = tracer->settings->radiosity.recursion_limit - 1,
                          .hidden = TY_HIDDEN_FROM_INDIRECT};
    tracer->first_distance = INFINITY;
    ty_rgba found = follow(tracer, &state);
    *distance = tracer->first_distance;
    return isfinite(ty_rgba_norm(found)) ? found : ty_rgba_all(0);
}

ty_rgba ty_trace_open_sky(ty_tracer *tracer, ty_ray_state *state, double x, double y)
{
    double own_x = tracer->x, own_y = tracer->y;
    float share = tracer->share;
    ty_rng rng = tracer->rng;
    ty_composite sum = {.throughput = {1, 1, 1, 1}};
    ty_trace_begin(tracer, x, y);
    tracer->share = 1;
    ty_shade_segment(tracer, &sum, state, &(ty_segment_end){0});
    tracer->x = own_x, tracer->y = own_y;
    tracer->share = share;
    tracer->rng = rng;
    return sum.radiance;
}

ty_aov ty_trace_aov(ty_tracer *tracer, double x, double y, ty_vec3 *point)
{
    const ty_solid *world = tracer->scene->world;
    ty_cast cast = {.along = {0, INFINITY}, .hidden = TY_OBJECT_NO_IMAGE};
    if (!ty_camera_ray(&tracer->scene->camera, x, y, &cast.ray))
        return (ty_aov){ty_rgb_all(1), INFINITY};
    ty_trace_begin(tracer, x, y);
    ty_interior_stack **spare = tracer->interior_pool.spare;
    ty_ray_state state = ty_camera_ray_state(tracer, &cast.ray, 1);
    ty_hit hit;
    bool met = world->child_count > 0 && ty_solid_nearest(world, &tracer->probe, &cast, &hit);
    ty_composite sum = {.throughput = {1, 1, 1, 1}};
    ty_cross_segment(tracer, &sum, &state, met ? &hit : NULL);
    tracer->interior_pool.spare = spare;
    if (met)
        *point = ty_hit_contact(&hit, &cast.ray).point;
    return (ty_aov){ty_rgba_rgb(sum.throughput), met ? (float)hit.distance : INFINITY};
}

ty_rgba ty_trace_albedo(ty_tracer *tracer, const ty_ray *ray)
{
    ty_cast cast = {*ray, {0, INFINITY}, TY_HIDDEN_FROM_INDIRECT};
    ty_hit hit;
    if (!ty_solid_nearest(tracer->scene->world, &tracer->probe, &cast, &hit))
        return ty_rgba_all(0);
    ty_interior_stack **spare = tracer->interior_pool.spare;
    size_t first = tracer->secondary_rays.count;
    ty_shade(tracer, &(ty_ray_state){.ray = *ray, .weight = 1, .level = 2}, &hit);
    tracer->secondary_rays.count = first;
    tracer->interior_pool.spare = spare;
    return ty_interaction_albedo(tracer);
}

size_t ty_trace_visibility_pass(ty_tracer *tracer, double x, double y, ty_segment *segments,
                                size_t capacity)
{
    ty_tracer_mode mode = tracer->mode;
    tracer->mode = TY_TRACE_VISIBILITY;
    tracer->log = (struct ty_segment_log){segments, 0, capacity};
    ty_trace_pinhole(tracer, x, y);
    tracer->mode = mode;
    return tracer->log.count;
}
