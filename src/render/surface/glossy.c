#include "render/surface/glossy.h"

#include "base/random.h"
#include "scene/waves.h"

/* Stochastic media get one ray for this many of their paths, up to a limit. */
enum { PATHS_PER_RAY = 2, MOST_BATCHES = 32 };

/* Near mirrored objects, each sample's stratum is searched with this many rays. */
enum { RAYS_PER_STRATUM = 4 };

/* Pushes one of `peers` samples of the reflection. */
static void push(const ty_scatter *scatter, const ty_layer *layer, ty_vec3 direction, ty_rgba tint,
                 int peers)
{
    ty_secondary_ray *secondary =
        ty_scatter_mirror(scatter, direction, ty_rgba_peak(layer->reflectance));
    secondary->state.is_blurred = true;
    secondary->state.path = 0;
    secondary->tint = tint;
    secondary->peers = peers;
}

static ty_vec3 direction_of(const ty_layer *layer, const ty_facet_samples *samples, int lane)
{
    return ty_facet_reflection(&layer->facets.frame, samples->slope[0][lane],
                               samples->slope[1][lane]);
}

static ty_facet_samples random_samples(ty_rng *rng, const ty_layer *layer)
{
    float first = (float)ty_rng_unit(rng), second = (float)ty_rng_unit(rng);
    return ty_facets_sample(&layer->facets, first, second);
}

/* For waves that blur by no more than a pixel. */
static void push_sharp(const ty_scatter *scatter, const ty_layer *layer)
{
    const ty_facets *facets = &layer->facets;
    ty_vec3 direction = ty_facet_reflection(&facets->frame, facets->mean[0], facets->mean[1]);
    ty_scatter_mirror(scatter, direction, ty_rgba_peak(layer->reflectance))->tint =
        layer->reflectance;
}

static void push_one(const ty_scatter *scatter, const ty_layer *layer)
{
    ty_facet_samples samples = random_samples(&scatter->tracer->rng, layer);
    float total = ty_float8_sum(samples.weight);
    double target = ty_rng_unit(&scatter->tracer->rng) * total;
    int lane = 0;
    for (; lane < TY_LANES - 1 && target >= samples.weight[lane]; lane++)
        target -= samples.weight[lane];
    push(scatter, layer, direction_of(layer, &samples, lane),
         layer->weight * (layer->gloss * total), 1);
}

static void push_many(const ty_scatter *scatter, const ty_layer *layer)
{
    ty_tracer *tracer = scatter->tracer;
    int batches =
        (int)ty_clamp((double)tracer->path_count / (PATHS_PER_RAY * TY_LANES), 1, MOST_BATCHES);
    for (int batch = 0; batch < batches; batch++) {
        ty_facet_samples samples = random_samples(&tracer->rng, layer);
        for (int i = 0; i < TY_LANES; i++)
            push(scatter, layer, direction_of(layer, &samples, i),
                 layer->weight * (layer->gloss * samples.weight[i] / (float)batches),
                 batches * TY_LANES);
    }
}

static bool meets_surface(const ty_scatter *scatter, ty_vec3 direction)
{
    ty_cast cast = {ty_contact_leave(scatter->interaction->contact, direction),
                    {0, INFINITY},
                    TY_OBJECT_NO_REFLECTION};
    ty_hit hit;
    return ty_solid_nearest(scatter->tracer->scene->world, &scatter->tracer->probe, &cast, &hit);
}

/* What surfaces hide of the sky in each sample's stratum. */
typedef struct coverage {
    ty_float8 hidden;       /* From 0 to 1. */
    ty_vec3 hits[TY_LANES]; /* A direction that meets a surface, if any does. */
    ty_vec3 gaps[TY_LANES]; /* One that meets none. */
} coverage;

/* The rays move within their strata from pixel to pixel, by Roberts's R2 sequence. Fixed ones would
 * each show a sharp copy of an object. The last direction is kept, so their order moves too. */
static void find_coverage(const ty_scatter *scatter, const ty_layer *layer, int rays,
                          coverage *found)
{
    const double a = TY_R2_U, b = TY_R2_V, x = scatter->tracer->x, y = scatter->tracer->y;
    double first = a * x + b * y, second = b * x - a * y;
    int last_part = (int)fmod(fabs(x) + 2 * floor(fabs(y)), rays);
    found->hidden = ty_float8_all(0);
    for (int ray = 1; ray <= rays; ray++) {
        double across = second + ray * TY_GOLDEN_RATIO;
        double along = ((last_part + ray) % rays + first - floor(first)) / rays;
        ty_facet_samples samples =
            ty_facets_sample(&layer->facets, (float)along, (float)(across - floor(across)));
        for (int i = 0; i < TY_LANES; i++) {
            ty_vec3 direction = direction_of(layer, &samples, i);
            bool is_hidden = meets_surface(scatter, direction);
            (is_hidden ? found->hits : found->gaps)[i] = direction;
            found->hidden[i] += (float)is_hidden / (float)rays;
        }
    }
}

/* The sky is smooth, so it is read at the middles of the strata. Those rays also decide how many
 * others search for surfaces; a choice by the others themselves would bias what they find. */
static ty_rgba push_or_look_up(const ty_scatter *scatter, const ty_layer *layer)
{
    ty_tracer *tracer = scatter->tracer;
    ty_facet_samples samples = ty_facets_sample(&layer->facets, 0.5f, 0.5f);
    ty_rgba sky[TY_LANES], sum = {0};
    bool is_known = tracer->mirrored_sky.context && ty_is_camera_ray(scatter->state) &&
                    tracer->mirrored_sky.radiance(tracer->mirrored_sky.context, tracer,
                                                  scatter->state, layer, &samples, sky);
    unsigned blocked = 0;
    for (int i = 0; i < TY_LANES; i++)
        blocked |= (unsigned)meets_surface(scatter, direction_of(layer, &samples, i)) << i;
    coverage found;
    find_coverage(scatter, layer, blocked ? RAYS_PER_STRATUM : 1, &found);
    for (int i = 0; i < TY_LANES; i++) {
        ty_rgba tint = layer->weight * (layer->gloss * samples.weight[i]);
        float hidden = found.hidden[i];
        if (hidden > 0)
            push(scatter, layer, found.hits[i], tint * hidden, TY_LANES);
        if (is_known)
            sum += tint * (1 - hidden) * sky[i];
        else if (hidden < 1)
            push(scatter, layer,
                 blocked >> i & 1 ? found.gaps[i] : direction_of(layer, &samples, i),
                 tint * (1 - hidden), TY_LANES);
    }
    return sum;
}

ty_rgba ty_scatter_glossy(const ty_scatter *scatter, const ty_layer *layer)
{
    const ty_tracer *tracer = scatter->tracer;
    if (ty_wave_slope(layer->finish->waves) <= tracer->scene->camera.pixel_spread / 2)
        push_sharp(scatter, layer);
    else if (tracer->mode != TY_TRACE_SHADED || !ty_is_seen_sharply(scatter->state))
        push_one(scatter, layer);
    else if (tracer->media.is_stochastic)
        push_many(scatter, layer);
    else
        return push_or_look_up(scatter, layer);
    return ty_rgba_all(0);
}
