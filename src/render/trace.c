#include "render/trace.h"

#include <string.h>

#include "render/atmosphere.h"
#include "render/shade.h"

enum {
    LEVEL_LIMIT = 1024,       /* On turned rays, which recurse, whatever the scene allows. */
    CROSSING_LIMIT = 1 << 20, /* On the surfaces along one chain of rays. */
};

ty_tracer *ty_tracer_create(ty_arena *arena, const ty_stage *stage)
{
    ty_tracer *tracer = TY_NEW(arena, ty_tracer);
    tracer->stage = stage;
    tracer->settings = &stage->scene->settings;
    tracer->arena = arena;
    tracer->probe.arena = arena;
    ty_inside_pool_start(&tracer->insides, arena);
    tracer->camera_inside =
        ty_inside_at(&tracer->insides, stage->world, stage->view.camera.location);
    return tracer;
}

static ty_segment segment_of(const ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit)
{
    return (ty_segment){.ray = flight->ray,
                        .length = hit ? hit->distance : INFINITY,
                        .path = flight->path,
                        .hidden = flight->hidden,
                        .lights = hit ? ty_surface_of(hit->leaf)->lights : 0,
                        .weight = flight->weight,
                        .x = tracer->x,
                        .y = tracer->y};
}

/* What lies between a ray's origin and its hit, or the sky if `hit` is NULL. */
static ty_veil cross_air(ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit)
{
    const ty_scene *scene = tracer->stage->scene;
    ty_segment segment = segment_of(tracer, flight, hit);
    struct ty_survey *survey = tracer->survey;
    if (survey) {
        if (survey->count < survey->capacity)
            survey->segments[survey->count++] = segment;
        return ty_veil_none();
    }
    ty_veil veil = tracer->media ? ty_media_gather(tracer->media, &segment) : ty_veil_none();
    if (scene->rainbows.count > 0)
        veil = ty_veil_over(
            ty_rainbow_veil(scene, flight->ray.direction, segment.length, &tracer->rng), veil);
    if (scene->fogs.count > 0)
        veil = ty_veil_over(ty_fog_veil(scene, &flight->ray, segment.length), veil);
    return veil;
}

static ty_radiance sky_of(const ty_tracer *tracer, const ty_flight *flight)
{
    const ty_stage *stage = tracer->stage;
    if (tracer->survey)
        return (ty_radiance){0};
    if (stage->options.alpha && flight->hidden == TY_OBJECT_NO_IMAGE)
        return ty_sky_with_alpha(stage->sky, flight->ray.direction);
    return (ty_radiance){ty_sky_color(stage->sky, flight->ray.direction), 0};
}

/* A sum from front to back: what has been seen, and how much the rest counts. */
typedef struct total {
    ty_radiance seen, scale;
} total;

static void see(total *sum, ty_radiance more)
{
    sum->seen.rgb = ty_rgb_add(sum->seen.rgb, ty_rgb_mul(sum->scale.rgb, more.rgb));
    sum->seen.clear += sum->scale.clear * more.clear;
}

static void dim(total *sum, ty_rgb tint, float clear)
{
    sum->scale = (ty_radiance){ty_rgb_mul(sum->scale.rgb, tint), sum->scale.clear * clear};
}

static bool is_worth_following(const ty_tracer *tracer, const ty_flight *flight)
{
    return fabsf(flight->weight) >= tracer->settings->adc_bailout && flight->level < LEVEL_LIMIT &&
           (!tracer->survey || flight->path != 0);
}

static ty_radiance follow(ty_tracer *tracer, ty_flight *flight);

static ty_radiance follow_branch(ty_tracer *tracer, ty_branch *branch)
{
    ty_radiance found = follow(tracer, &branch->flight);
    for (int i = 0; i < 3 && branch->exponent != 1; i++)
        found.rgb.at[i] = powf(fmaxf(found.rgb.at[i], 0), branch->exponent);
    return (ty_radiance){ty_rgb_mul(found.rgb, branch->tint), found.clear * branch->clear};
}

/* Follows the branches above `first`, but for the lowest: that becomes `flight`, so that clear
 * surfaces use no stack. Returns false if there is none to go on with. */
static bool follow_branches(ty_tracer *tracer, size_t first, total *sum, ty_flight *flight)
{
    while (tracer->branches.count > first) {
        ty_branch branch = tracer->branches.items[--tracer->branches.count];
        if (!is_worth_following(tracer, &branch.flight))
            continue;
        if (tracer->branches.count == first && branch.exponent == 1) {
            dim(sum, branch.tint, branch.clear);
            *flight = branch.flight;
            return true;
        }
        see(sum, follow_branch(tracer, &branch));
    }
    return false;
}

/* Adds one segment and the surface that ends it. Returns whether `flight` goes on from there. */
static bool advance(ty_tracer *tracer, total *sum, ty_flight *flight)
{
    ty_cast cast = {flight->ray, {0, INFINITY}, flight->hidden};
    ty_hit hit;
    bool met = ty_solid_nearest(tracer->stage->world, &tracer->probe, &cast, &hit);
    tracer->counts.rays++;
    if (ty_inside_is_clear(flight->inside)) {
        ty_veil veil = cross_air(tracer, flight, met ? &hit : NULL);
        see(sum, (ty_radiance){veil.glow, 0});
        dim(sum, veil.transmittance, ty_rgb_grey(veil.transmittance));
        if (ty_rgb_peak(veil.transmittance) == 0)
            return false;
    }
    if (!met) {
        see(sum, sky_of(tracer, flight));
        return false;
    }
    size_t first = tracer->branches.count;
    see(sum, (ty_radiance){ty_shade(tracer, flight, &hit), 0});
    return follow_branches(tracer, first, sum, flight);
}

static ty_radiance follow(ty_tracer *tracer, ty_flight *flight)
{
    ty_inside **spare = tracer->insides.spare;
    total sum = {.scale = {ty_rgb_all(1), 1}};
    for (int i = 0; i < CROSSING_LIMIT; i++)
        if (!advance(tracer, &sum, flight))
            break;
    tracer->insides.spare = spare;
    return sum.seen;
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

ty_radiance ty_trace_camera_ray(ty_tracer *tracer, const ty_ray *ray, uint32_t path)
{
    const ty_stage *stage = tracer->stage;
    ty_inside **spare = tracer->insides.spare;
    ty_flight flight = {.ray = *ray,
                        .inside = tracer->camera_inside,
                        .weight = 1,
                        .level = 1,
                        .path = path,
                        .hidden = TY_OBJECT_NO_IMAGE};
    if (stage->view.moves_origin)
        flight.inside = ty_inside_at(&tracer->insides, stage->world, ray->origin);
    tracer->counts.samples++;
    ty_radiance found = follow(tracer, &flight);
    tracer->insides.spare = spare;
    return found;
}

ty_radiance ty_trace_pinhole(ty_tracer *tracer, double x, double y)
{
    ty_ray ray;
    if (!ty_view_ray(&tracer->stage->view, x, y, &ray))
        return (ty_radiance){.clear = tracer->stage->options.alpha};
    ty_trace_begin(tracer, x, y);
    return ty_trace_camera_ray(tracer, &ray, 1);
}

size_t ty_tracer_survey(ty_tracer *tracer, double x, double y, ty_segment *segments,
                        size_t capacity)
{
    struct ty_survey survey = {segments, 0, capacity};
    tracer->survey = &survey;
    ty_trace_pinhole(tracer, x, y);
    tracer->survey = NULL;
    return survey.count;
}
