#include "render/indirect/sky_irradiance.h"

#include "render/indirect/sky_probe.h"
#include "render/march/march.h"
#include "render/surface/shadow_ray.h"

enum { MOST_PROBES = 24, MOST_CLEAR_SURFACES = 16 };

/* For parallax, radiance is taken to come from at least this multiple of the distance to the
 * probe. */
static const double least_parallax_distance = 2.5;

/* An aureole's shadow is that of a cone of this angle, and takes this part of the rays. */
static const double aureole_spread = 0.35, aureole_rays = 0.3;

/* Every light has this much, since the point's neighbours may see an aureole where it has none. */
static const float least_aureole = 1e-6f;

/* Distances to sources are scaled by this before they are combined with those to occluders. */
static const double source_distance = 0.5;

/* A point that gets less than this part of the light is estimated again, with this many times the
 * rays. */
static const double sheltered = 0.35;
enum { SHELTERED_RAYS = 5 };

typedef struct estimator {
    ty_tracer *tracer;
    ty_march_thread *march_thread;
    ty_ray leaving;
    struct share {
        const ty_sky_probe *probe;
        ty_vec3 offset; /* From the probe to the point. */
        float weight;
    } shares[MOST_PROBES];
    int share_count;
    ty_sky_irradiance_record result;
    double light, inverse_distance; /* Sums of grey, and of grey over distance. */
    double open;                    /* `light` without occlusion. */
    double hiding;                  /* `inverse_distance` for the occluders. */
} estimator;

/* One direction bin, blended over the probes as the point sees it. */
typedef struct blended_bin {
    ty_rgba radiance;
    ty_vec3 direction;
    double spread[2], inverse_distance;
    float grey; /* About what it adds to the light. */
    size_t bin; /* Its number. */
} blended_bin;

static void add_share(void *context, ty_cache_record *record, float distance)
{
    estimator *g = context;
    struct share own = {record->light, ty_sub(g->leaving.origin, record->point),
                        ty_cache_record_weight(distance) + 1e-9f};
    struct share *least = g->shares;
    for (struct share *other = least; other < g->shares + MOST_PROBES; other++)
        least = other->weight < least->weight ? other : least;
    g->share_count += least->weight == 0;
    if (own.weight > least->weight)
        *least = own;
}

static void find_shares(estimator *g, const ty_irradiance_cache *probes)
{
    ty_irradiance_cache_visit(
        probes, &(ty_cache_query){g->leaving.origin, g->leaving.direction, NULL}, add_share, g);
    if (g->share_count == 0)
        g->shares[g->share_count++] = (struct share){
            .probe = ty_irradiance_cache_nearest(probes, g->leaving.origin)->light, .weight = 1};
    float total = 0;
    for (int i = 0; i < g->share_count; i++)
        total += g->shares[i].weight;
    for (int i = 0; i < g->share_count; i++)
        g->shares[i].weight /= total;
}

/* Each probe's radiance is taken to come from its median distance, which gives it parallax. */
static blended_bin blend_bin(const estimator *g, size_t number)
{
    blended_bin c = {.bin = number};
    for (const struct share *share = g->shares; share < g->shares + g->share_count; share++) {
        const ty_direction_bin *bin = &share->probe->bins[number];
        if (bin->radiance[TY_TRANSPARENCY] == 0)
            continue;
        double inverse_distance = 1 / ty_max(ty_direction_bin_distance(bin),
                                             least_parallax_distance * ty_length(share->offset));
        ty_vec3 towards = ty_step(bin->direction, share->offset, -inverse_distance);
        double gain = 1 / ty_length(towards);
        ty_rgba radiance = bin->radiance * (float)(share->weight * gain * gain);
        c.radiance += radiance;
        c.direction = ty_step(c.direction, towards, radiance[TY_TRANSPARENCY] * gain);
        for (int i = 0; i < 2; i++)
            c.spread[i] += radiance[TY_TRANSPARENCY] * bin->spread[i];
        c.inverse_distance += radiance[TY_TRANSPARENCY] * inverse_distance * gain;
    }
    double grey = c.radiance[TY_TRANSPARENCY];
    if (!(grey > 0 && ty_length(c.direction) > 0))
        return (blended_bin){0};
    c.direction = ty_unit(c.direction);
    for (int i = 0; i < 2; i++)
        c.spread[i] /= grey;
    c.inverse_distance /= grey;
    c.grey = (float)(grey * ty_max(ty_dot(c.direction, g->leaving.direction) + c.spread[0] / 2 +
                                       c.spread[1],
                                   0));
    return c;
}

/* The part of a bin's radiance that arises within a distance. */
static float share_within(const estimator *g, const blended_bin *c, double distance)
{
    float sum = 0, total = 0;
    for (const struct share *share = g->shares; share < g->shares + g->share_count; share++) {
        const ty_direction_bin *bin = &share->probe->bins[c->bin];
        float grey = share->weight * bin->radiance[TY_TRANSPARENCY];
        sum += grey * ty_direction_bin_fraction(bin, (float)distance);
        total += grey;
    }
    return sum / total;
}

/* The second coordinate of a point of a Fibonacci lattice in the unit square. */
static double golden(size_t index)
{
    double turns = 0.5 + 0.6180339887498949 * (double)index;
    return turns - floor(turns);
}

/* One of `count` directions that fill a bin evenly. */
static ty_vec3 direction_in(const estimator *g, const blended_bin *c, int index, int count)
{
    ty_vec3 up = g->shares->probe->frame.axes[1];
    double sine = ty_dot(c->direction, up);
    ty_vec3 level = ty_step(c->direction, up, -sine);
    if (count == 1 || !(ty_length(level) > 1e-6))
        return c->direction;
    level = ty_unit(level);
    double shift = 0.2 + 0.6 * golden(c->bin * c->bin);
    float turn = (float)(2 * TY_PI * c->spread[1] * ((index + shift) / count - 0.5));
    sine = ty_clamp(sine + c->spread[0] * (golden(c->bin + (size_t)index) - 0.5), -1, 1);
    level = ty_step(ty_scale(level, cosf(turn)), ty_cross(up, level), sinf(turn));
    return ty_step(ty_scale(up, sine), level, sqrt(1 - sine * sine));
}

/* The part of the light along a direction that is seen. Without a bin, it comes from `reach`. */
static ty_rgba seen_along(estimator *g, const blended_bin *c, ty_vec3 direction, double reach,
                          double grey)
{
    ty_tracer *tracer = g->tracer;
    ty_cast cast = {{g->leaving.origin, direction},
                    {0, reach},
                    TY_HIDDEN_FROM_INDIRECT | (c ? 0 : TY_OBJECT_NO_SHADOW)};
    ty_rgba seen = {0}, passed = ty_rgba_all(1);
    float before = 0;
    ty_hit hit;
    for (int i = 0; i < MOST_CLEAR_SURFACES && !ty_rgba_is_black(passed) &&
                    ty_solid_nearest(tracer->scene->world, &tracer->probe, &cast, &hit);
         i++) {
        float within = c ? share_within(g, c, hit.distance) : 0;
        ty_rgb passes =
            hit.leaf->label.opaque ? ty_rgb_all(0) : ty_hit_transmittance(&hit, &cast.ray);
        g->hiding +=
            grey * (1 - within) * ty_rgba_grey(passed) * (1 - ty_rgb_grey(passes)) / hit.distance;
        seen += passed * (within - before);
        passed *= ty_rgba_of(&passes);
        before = within;
        cast.along.low = hit.distance;
    }
    tracer->counts.shadow_rays++;
    return seen + passed * (1 - before);
}

/* `gain` makes up for bins that get no ray. */
static void add_bin(estimator *g, const blended_bin *c, int count, float gain)
{
    for (int i = 0; i < count; i++) {
        ty_vec3 direction = direction_in(g, c, i, count);
        double cosine = ty_dot(direction, g->leaving.direction);
        if (cosine <= 0)
            continue;
        ty_rgba radiance = c->radiance * (gain / (float)count);
        g->open += radiance[TY_TRANSPARENCY] * cosine;
        radiance *= seen_along(g, c, direction, INFINITY, radiance[TY_TRANSPARENCY] * cosine);
        for (int axis = 0; axis < 3; axis++)
            g->result.light.along[axis] += radiance * (float)direction.at[axis];
        double grey = ty_rgba_grey(radiance) * cosine;
        g->light += grey;
        g->inverse_distance += grey * c->inverse_distance;
        g->result.slope =
            ty_step(g->result.slope, ty_step(direction, g->leaving.direction, -cosine),
                    3 * grey * c->inverse_distance);
    }
}

static void add_bins(estimator *g, int rays)
{
    blended_bin bins[TY_PROBE_BINS];
    float total = 0, owed = 0.5f;
    for (size_t i = 0; i < TY_PROBE_BINS; i++) {
        bins[i] = blend_bin(g, i);
        total += bins[i].grey;
    }
    for (const blended_bin *c = bins; c < bins + TY_PROBE_BINS; c++) {
        if (c->grey == 0)
            continue;
        float due = (float)rays * c->grey / total;
        if (due >= 1 || rays >= TY_PROBE_BINS / 2) {
            add_bin(g, c, (int)ceilf(due), 1);
        } else if ((owed += due) >= 1) {
            owed -= 1;
            add_bin(g, c, 1, 1 / due);
        }
    }
}

/* A light that is hidden from the media themselves, as after sunset, has no aureole. */
static bool is_eclipsed(const estimator *g, const ty_light_sample *to_light)
{
    ty_cast cast = {{g->leaving.origin, to_light->direction},
                    {g->light > 0 ? g->light / g->inverse_distance : 0, to_light->distance},
                    TY_OBJECT_NO_SHADOW};
    ty_hit hit;
    return ty_solid_nearest(g->tracer->scene->world, &g->tracer->probe, &cast, &hit) &&
           hit.leaf->label.opaque;
}

/* Adds the grey of a light's aureole to `sums`: what would fall on the surface, and what does. */
static void add_aureole(estimator *g, size_t index, int rays, double sums[2])
{
    const ty_light *light = &g->tracer->scene->lights[index];
    ty_vec3 point = g->leaving.origin;
    ty_light_sample to_light = ty_light_sample_at(light, point);
    double strength = ty_light_strength(light, point, &to_light) *
                      ty_dot(to_light.direction, g->leaving.direction);
    if (!(strength > 0) || to_light.distance <= 0 || light->source.kind == TY_LIGHT_SHADOWLESS)
        return;
    ty_rgb aureole = ty_rgb_add(
        ty_transmittance_to_point(g->march_thread->transmittance, index, point, TY_PIXEL_FOOTPRINT)
            .forward,
        ty_rgb_all(least_aureole));
    double grey = strength * ty_rgb_grey(ty_rgb_mul(aureole, light->source.color)) / rays;
    if (is_eclipsed(g, &to_light)) {
        sums[0] += grey * rays;
        return;
    }
    for (int i = 0; i < rays; i++) {
        ty_vec3 direction = ty_direction_about(
            to_light.direction, 1 - aureole_spread * aureole_spread / 2 * (i + 0.5) / rays,
            golden((size_t)i));
        double weight = grey * ty_dot(direction, g->leaving.direction) /
                        ty_dot(to_light.direction, g->leaving.direction);
        weight = ty_clamp(weight, 0, 2 * grey);
        if (weight == 0)
            continue;
        sums[0] += weight;
        sums[1] += weight * ty_rgba_grey(seen_along(g, NULL, direction, to_light.distance, weight));
    }
}

ty_sky_irradiance_record ty_sky_irradiance_estimate(ty_tracer *tracer,
                                                    ty_march_thread *march_thread,
                                                    const ty_irradiance_cache *probes,
                                                    const ty_ray *leaving, int rays)
{
    estimator g = {.tracer = tracer, .march_thread = march_thread, .leaving = *leaving};
    find_shares(&g, probes);
    estimator fresh = g;
    add_bins(&g, rays);
    if (g.light > 0 && g.light < sheltered * g.open && rays >= TY_PROBE_BINS / 2) {
        g = fresh;
        add_bins(&g, SHELTERED_RAYS * rays);
    }
    double aureoles[2] = {0};
    size_t lights = tracer->scene->light_count;
    for (size_t i = 0; i < lights; i++)
        add_aureole(&g, i, (int)ceil(rays * aureole_rays / sqrt((double)lights)), aureoles);
    g.result.light.aureole_visibility = aureoles[0] > 0 ? (float)(aureoles[1] / aureoles[0]) : 0;
    g.result.slope = ty_scale(g.result.slope, g.light > 0 ? 1 / g.light : 0);
    /* The geometric mean of the occluded and unoccluded light, since changes in the dark show
     * less. */
    double shown = sqrt((g.light + aureoles[1]) * (g.open + aureoles[0]));
    double inverse_distance = g.inverse_distance / source_distance + g.hiding;
    g.result.distance = inverse_distance > 0 ? shown / inverse_distance : INFINITY;
    return g.result;
}
