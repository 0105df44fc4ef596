#include "render/trace.h"

#include <string.h>

#include "render/atmosphere.h"
#include "render/haze.h"
#include "render/lighting.h"
#include "render/media/gather.h"
#include "render/path/path.h"
#include "render/photons/photons.h"
#include "render/shade.h"
#include "render/sky.h"

enum {
    LEVEL_LIMIT = 1024,         /* On turned rays, which recurse, whatever the scene allows. */
    CROSSING_LIMIT = 1 << 20,   /* On the surfaces along one chain of rays. */
    CROSSINGS_PER_RENEWAL = 32, /* Each crossing may leave a whole list of interiors behind. */
};

ty_tracer *ty_tracer_create(ty_arena *arena, const ty_stage *stage)
{
    ty_tracer *tracer = TY_NEW(arena, ty_tracer);
    tracer->stage = stage;
    tracer->settings = &stage->scene->settings;
    tracer->arena = arena;
    tracer->share = 1;
    tracer->in_view = stage->world;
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
                        .travelled = flight->travelled,
                        .path = flight->path,
                        .hidden = flight->hidden,
                        .lights = hit ? ty_surface_of(hit->leaf)->lights : 0,
                        .weight = flight->weight * flight->clarity * tracer->share,
                        .x = tracer->x,
                        .y = tracer->y};
}

/* A sum from front to back: what has been seen, and how much the rest counts. */
typedef struct total {
    ty_tone seen, scale;
} total;

static inline void see_through(total *sum, ty_veil veil)
{
    sum->seen += sum->scale * ty_tone_of(&veil.glow);
    sum->scale *=
        ty_tone_with_clear(ty_tone_of(&veil.transmittance), ty_rgb_grey(veil.transmittance));
}

/* The glow of diffusing media is skylight, so of them a scattered ray only needs what hides the
 * sky. */
static ty_veil scattered_veil(ty_tracer *tracer, ty_segment *segment)
{
    ty_veil veil = {.transmittance = ty_rgb_all(1)};
    bool diffuses = tracer->stage->skylight;
    segment->sight = TY_SIGHT_AMBIENT;
    if (diffuses ? isinf(segment->length) &&
                       ty_rgb_peak(ty_sky_color(tracer->stage->sky, segment->ray.direction)) > 0
                 : tracer->settings->radiosity.media)
        veil = ty_gather(tracer->media, segment).veil;
    return (ty_veil){diffuses ? ty_rgb_all(0) : veil.glow, veil.transmittance};
}

/* Adds what lies between a ray's origin and its hit, or the sky if `hit` is NULL. */
static void cross_air(ty_tracer *tracer, total *sum, ty_flight *flight, const ty_hit *hit)
{
    const ty_scene *scene = tracer->stage->scene;
    double length = hit ? hit->distance : INFINITY;
    if (scene->fogs.count > 0)
        see_through(sum, ty_fog_veil(scene, &flight->ray, length));
    if (scene->rainbows.count > 0)
        see_through(sum, ty_rainbow_veil(scene, flight->ray.direction, length, &tracer->rng));
    if (tracer->media) {
        ty_segment segment = segment_of(tracer, flight, hit);
        ty_veil veil = tracer->scattered ? scattered_veil(tracer, &segment)
                                         : ty_media_gather(tracer->media, &segment);
        if (tracer->stage->photons && !tracer->scattered)
            veil.glow = ty_rgb_add(veil.glow, ty_photons_glow(tracer, &segment));
        see_through(sum, veil);
        flight->clarity *= fminf(ty_rgb_peak(veil.transmittance), 1);
    } else if (tracer->paths) {
        ty_segment segment = segment_of(tracer, flight, hit);
        see_through(sum, ty_paths_gather(tracer, &segment, flight->inside));
    }
}

static ty_tone sky_of(const ty_stage *stage, const ty_flight *flight)
{
    bool with_alpha = stage->options.alpha && flight->hidden == TY_OBJECT_NO_IMAGE;
    return with_alpha ? ty_sky_with_alpha(stage->sky, &flight->ray.direction)
                      : ty_sky_tone(stage->sky, &flight->ray.direction);
}

static bool is_worth_following(const ty_tracer *tracer, const ty_flight *flight)
{
    float seen = fabsf(flight->weight) * fminf(flight->clarity * tracer->stage->glare, 1);
    return seen >= tracer->settings->adc_bailout && flight->level < LEVEL_LIMIT &&
           (!tracer->survey || flight->path != 0);
}

static ty_tone follow(ty_tracer *tracer, ty_flight *flight);

/* The branch is a copy, since the stack that it came from grows. */
static ty_tone follow_branch(ty_tracer *tracer, ty_branch branch)
{
    ty_tone found = follow(tracer, &branch.flight);
    if (branch.exponent == 1)
        return branch.tint * found;
    ty_tone gain = ty_tone_with_clear(ty_tone_all(tracer->settings->gain), 1);
    return branch.tint * gain * ty_tone_power(found / gain, branch.exponent);
}

/* Follows the branches above `first`, but for the lowest: that becomes `flight`, so that clear
 * surfaces use no stack. Returns false if there is none to go on with. */
static bool follow_branches(ty_tracer *tracer, size_t first, total *sum, ty_flight *flight)
{
    while (tracer->branches.count > first) {
        const ty_branch *branch = &tracer->branches.items[--tracer->branches.count];
        if (!is_worth_following(tracer, &branch->flight))
            continue;
        if (tracer->branches.count == first && branch->exponent == 1) {
            sum->scale *= branch->tint;
            *flight = branch->flight;
            return true;
        }
        sum->seen += sum->scale * follow_branch(tracer, *branch);
    }
    return false;
}

static inline void cross_segment(ty_tracer *tracer, total *sum, ty_flight *flight,
                                 const ty_hit *hit)
{
    if (ty_inside_is_clear(flight->inside))
        cross_air(tracer, sum, flight, hit);
    if (tracer->stage->scene->hazes.count > 0) {
        ty_segment segment = segment_of(tracer, flight, hit);
        see_through(sum, ty_haze_veil(tracer->stage->scene, &segment, segment.length));
    }
}

/* Adds one segment and whatever ends it. */
static void light_segment(ty_tracer *tracer, total *sum, ty_flight *flight, const ty_hit *hit)
{
    cross_segment(tracer, sum, flight, hit);
    if (ty_tone_is_black(sum->scale))
        return;
    sum->seen += sum->scale * (hit ? ty_shade(tracer, flight, hit) : sky_of(tracer->stage, flight));
    if (hit && tracer->paths)
        sum->seen += sum->scale * ty_paths_diffuse(tracer, flight, hit);
}

static void survey_segment(ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit)
{
    struct ty_segment_log *survey = tracer->survey;
    if (ty_inside_is_clear(flight->inside) && survey->count < survey->capacity)
        survey->segments[survey->count++] = segment_of(tracer, flight, hit);
    if (hit)
        ty_shade(tracer, flight, hit);
}

static ty_tone follow(ty_tracer *tracer, ty_flight *flight)
{
    ty_inside **spare = tracer->insides.spare;
    size_t first = tracer->branches.count;
    total sum = {.scale = {1, 1, 1, 1}};
    for (int i = 0; i < CROSSING_LIMIT; i++) {
        ty_cast cast = {flight->ray, {0, INFINITY}, flight->hidden};
        ty_hit hit;
        cast.along.high =
            flight->level == 1 ? tracer->stage->view.reach - flight->travelled : INFINITY;
        const ty_solid *world = flight->level == 1 ? tracer->in_view : tracer->stage->world;
        bool met = world->child_count > 0 && ty_solid_nearest(world, &tracer->probe, &cast, &hit);
        tracer->counts.rays++;
        ty_heed(tracer->arena->trap);
        if (met && flight->travelled == 0)
            tracer->first_distance = hit.distance;
        if (tracer->survey)
            survey_segment(tracer, flight, met ? &hit : NULL);
        else
            light_segment(tracer, &sum, flight, met ? &hit : NULL);
        if (!follow_branches(tracer, first, &sum, flight))
            break;
        if ((i + 1) % CROSSINGS_PER_RENEWAL == 0)
            flight->inside = ty_inside_renew(&tracer->insides, spare, flight->inside);
    }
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

static inline ty_flight camera_flight(ty_tracer *tracer, const ty_ray *ray, uint32_t path)
{
    const ty_stage *stage = tracer->stage;
    return (ty_flight){.ray = *ray,
                       .inside = stage->view.moves_origin
                                     ? ty_inside_at(&tracer->insides, stage->world, ray->origin)
                                     : tracer->camera_inside,
                       .weight = 1,
                       .clarity = 1,
                       .level = 1,
                       .path = path,
                       .hidden = TY_OBJECT_NO_IMAGE};
}

/* Keeps a sample that overflowed from spoiling those that it is averaged with. */
static ty_tone mend(ty_tracer *tracer, ty_tone sample)
{
    const float brightest = 1e30f;
    tracer->counts.spoiled++;
    for (int i = 0; i < 4; i++)
        sample[i] = isnan(sample[i]) ? 0 : fminf(fmaxf(sample[i], -brightest), brightest);
    return sample;
}

ty_tone ty_trace_camera_ray(ty_tracer *tracer, const ty_ray *ray, uint32_t path)
{
    ty_inside **spare = tracer->insides.spare;
    ty_flight flight = camera_flight(tracer, ray, path);
    tracer->counts.samples++;
    ty_tone found = follow(tracer, &flight);
    tracer->insides.spare = spare;
    return isfinite(ty_tone_norm(found)) ? found : mend(tracer, found);
}

ty_tone ty_trace_pinhole(ty_tracer *tracer, double x, double y)
{
    ty_ray ray;
    if (!ty_view_ray(&tracer->stage->view, x, y, &ray))
        return ty_trace_no_ray(tracer);
    ty_trace_begin(tracer, x, y);
    return ty_trace_camera_ray(tracer, &ray, 1);
}

ty_tone ty_trace_scattered(ty_tracer *tracer, const ty_ray *ray, const ty_inside *inside,
                           double *distance)
{
    ty_flight flight = {.ray = *ray,
                        .inside = inside,
                        .weight = 1,
                        .clarity = 1,
                        .level = 2,
                        .bounces = tracer->settings->radiosity.recursion_limit - 1,
                        .hidden = TY_UNSEEN_BY_SCATTERING};
    tracer->first_distance = INFINITY;
    ty_tone found = follow(tracer, &flight);
    *distance = tracer->first_distance;
    return isfinite(ty_tone_norm(found)) ? found : ty_tone_all(0);
}

ty_matte ty_trace_matte(ty_tracer *tracer, double x, double y)
{
    const ty_solid *world = tracer->stage->world;
    ty_cast cast = {.along = {0, INFINITY}, .hidden = TY_OBJECT_NO_IMAGE};
    if (!ty_view_ray(&tracer->stage->view, x, y, &cast.ray))
        return (ty_matte){ty_rgb_all(1), INFINITY};
    ty_trace_begin(tracer, x, y);
    ty_inside **spare = tracer->insides.spare;
    ty_flight flight = camera_flight(tracer, &cast.ray, 1);
    ty_hit hit;
    bool met = world->child_count > 0 && ty_solid_nearest(world, &tracer->probe, &cast, &hit);
    total sum = {.scale = {1, 1, 1, 1}};
    cross_segment(tracer, &sum, &flight, met ? &hit : NULL);
    tracer->insides.spare = spare;
    return (ty_matte){ty_tone_rgb(sum.scale), met ? (float)hit.distance : INFINITY};
}

ty_glance ty_trace_glance(ty_tracer *tracer, const ty_ray *ray)
{
    const ty_solid *world = tracer->stage->world;
    ty_cast cast = {*ray, {0, INFINITY}, TY_UNSEEN_BY_SCATTERING};
    ty_hit hit;
    if (world->child_count == 0 || !ty_solid_nearest(world, &tracer->probe, &cast, &hit))
        return (ty_glance){.distance = INFINITY,
                           .radiance = ty_sky_color(tracer->stage->sky, ray->direction)};

    ty_inside **spare = tracer->insides.spare;
    size_t first = tracer->branches.count;
    ty_flight flight = {.ray = *ray,
                        .inside = ty_inside_at(&tracer->insides, world, ray->origin),
                        .weight = 1,
                        .clarity = 1,
                        .level = 2,
                        .hidden = cast.hidden};
    ty_contact contact = ty_hit_contact(&hit, ray);
    ty_vec3 normal =
        ty_scale(contact.true_normal, ty_dot(contact.true_normal, ray->direction) > 0 ? -1 : 1);
    ty_trace_begin(tracer, hit.distance, ray->direction.x);
    total sum = {ty_shade(tracer, &flight, &hit), {1, 1, 1, 1}};
    ty_glance glance = {.distance = hit.distance,
                        .albedo = ty_tone_rgb(ty_spot_albedo(tracer)),
                        .leaving = ty_contact_leave(&contact, normal),
                        .buried = !ty_inside_is_clear(flight.inside)};
    if (follow_branches(tracer, first, &sum, &flight))
        sum.seen += sum.scale * follow(tracer, &flight);
    tracer->insides.spare = spare;
    glance.radiance = ty_tone_rgb(sum.seen);
    return glance;
}

size_t ty_tracer_survey(ty_tracer *tracer, double x, double y, ty_segment *segments,
                        size_t capacity)
{
    struct ty_segment_log survey = {segments, 0, capacity};
    tracer->survey = &survey;
    ty_trace_pinhole(tracer, x, y);
    tracer->survey = NULL;
    return survey.count;
}
