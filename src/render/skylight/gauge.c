#include "render/skylight/gauge.h"

#include "render/media/gather.h"
#include "render/skylight/dome.h"
#include "render/trace.h"

enum { MOST_DOMES = 24, MOST_CLEAR_SURFACES = 16 };

/* Seen from beside a dome, glow counts as at least so many times as far away as the dome is. */
static const double least_parallax_distance = 2.5;

/* An aureole's shadow is that of a cone of this angle, and takes this part of the rays. */
static const double aureole_spread = 0.35, aureole_rays = 0.3;

/* Light changes as much near its sources as this many times farther from what hides them. */
static const double source_distance = 0.5;

typedef struct gauge {
    ty_tracer *tracer;
    ty_ray leaving;
    struct share {
        const ty_dome *dome;
        ty_vec3 offset; /* From the dome to the point. */
        float weight;
    } shares[MOST_DOMES];
    int share_count;
    ty_gauging result;
    double light, nearness; /* Sums of grey, and of grey over distance. */
    double hiding;          /* The second of those, for what is hidden. */
} gauge;

/* One patch of all the domes, as the point sees it. */
typedef struct cone {
    ty_tone glow;
    ty_vec3 direction;
    double spread, nearness;
    float grey;   /* About what it adds to the light. */
    size_t patch; /* Its number. */
} cone;

static void add_share(void *context, ty_station *station, float remoteness)
{
    gauge *g = context;
    struct share own = {station->light, ty_sub(g->leaving.origin, station->point),
                        ty_station_weight(remoteness) + 1e-9f};
    struct share *least = g->shares;
    for (struct share *other = least; other < g->shares + MOST_DOMES; other++)
        least = other->weight < least->weight ? other : least;
    g->share_count += least->weight == 0;
    if (own.weight > least->weight)
        *least = own;
}

static void find_shares(gauge *g, const ty_stations *domes)
{
    ty_stations_visit(domes, g->leaving.origin, g->leaving.direction, add_share, g);
    if (g->share_count == 0)
        g->shares[g->share_count++] = (struct share){
            .dome = ty_stations_nearest(domes, g->leaving.origin)->light, .weight = 1};
    float total = 0;
    for (int i = 0; i < g->share_count; i++)
        total += g->shares[i].weight;
    for (int i = 0; i < g->share_count; i++)
        g->shares[i].weight /= total;
}

/* Each dome's glow is taken to stand at its middle distance, which gives it parallax. */
static cone cone_of(const gauge *g, size_t number)
{
    cone c = {.patch = number};
    for (const struct share *share = g->shares; share < g->shares + g->share_count; share++) {
        const ty_patch *patch = &share->dome->patches[number];
        if (patch->glow[TY_TONE_CLEAR] == 0)
            continue;
        double nearness = 1 / ty_max(ty_patch_distance(patch),
                                     least_parallax_distance * ty_length(share->offset));
        ty_vec3 towards = ty_step(patch->direction, share->offset, -nearness);
        double gain = 1 / ty_length(towards);
        ty_tone glow = patch->glow * (float)(share->weight * gain * gain);
        c.glow += glow;
        c.direction = ty_step(c.direction, towards, glow[TY_TONE_CLEAR] * gain);
        c.spread += glow[TY_TONE_CLEAR] * patch->spread;
        c.nearness += glow[TY_TONE_CLEAR] * nearness * gain;
    }
    double grey = c.glow[TY_TONE_CLEAR];
    if (!(grey > 0 && ty_length(c.direction) > 0))
        return (cone){0};
    c.direction = ty_unit(c.direction);
    c.spread /= grey;
    c.nearness /= grey;
    c.grey = (float)(grey * ty_max(ty_dot(c.direction, g->leaving.direction) + c.spread / 4, 0));
    return c;
}

/* The part of a cone's glow that arises within a distance. */
static float share_within(const gauge *g, const cone *c, double distance)
{
    float sum = 0, total = 0;
    for (const struct share *share = g->shares; share < g->shares + g->share_count; share++) {
        const ty_patch *patch = &share->dome->patches[c->patch];
        float grey = share->weight * patch->glow[TY_TONE_CLEAR];
        sum += grey * ty_patch_share(patch, (float)distance);
        total += grey;
    }
    return sum / total;
}

/* One of `count` directions that fill a cone evenly, in a sunflower's pattern. */
static ty_vec3 direction_in(ty_vec3 axis, double spread, int index, int count, size_t phase)
{
    const double golden_turn = 0.3819660112501051;
    if (count == 1)
        return axis;
    double turn = golden_turn * (double)(phase + (size_t)index);
    return ty_direction_about(axis, 1 - spread * spread / 2 * (index + 0.5) / count,
                              turn - floor(turn));
}

/* The part of the light along a direction that is seen. Without a cone, it comes from `reach`. */
static ty_tone seen_along(gauge *g, const cone *c, ty_vec3 direction, double reach, double grey)
{
    ty_tracer *tracer = g->tracer;
    ty_cast cast = {{g->leaving.origin, direction},
                    {0, reach},
                    TY_UNSEEN_BY_SCATTERING | (c ? 0 : TY_OBJECT_NO_SHADOW)};
    ty_tone seen = {0}, passed = ty_tone_all(1);
    float before = 0;
    ty_hit hit;
    for (int i = 0; i < MOST_CLEAR_SURFACES && !ty_tone_is_black(passed) &&
                    ty_solid_nearest(tracer->stage->world, &tracer->probe, &cast, &hit);
         i++) {
        float within = c ? share_within(g, c, hit.distance) : 0;
        ty_rgb passes = hit.leaf->label.opaque ? ty_rgb_all(0) : ty_hit_passes(&hit, &cast.ray);
        g->hiding +=
            grey * (1 - within) * ty_tone_grey(passed) * (1 - ty_rgb_grey(passes)) / hit.distance;
        seen += passed * (within - before);
        passed *= ty_tone_of(&passes);
        before = within;
        cast.along.low = hit.distance;
    }
    tracer->counts.shadow_rays++;
    return seen + passed * (1 - before);
}

/* `gain` makes up for cones that get no ray. */
static void add_cone(gauge *g, const cone *c, int count, float gain)
{
    for (int i = 0; i < count; i++) {
        ty_vec3 direction = direction_in(c->direction, c->spread, i, count, c->patch);
        double cosine = ty_dot(direction, g->leaving.direction);
        if (cosine <= 0)
            continue;
        ty_tone glow = c->glow * (gain / (float)count);
        glow *= seen_along(g, c, direction, INFINITY, glow[TY_TONE_CLEAR] * cosine);
        for (int axis = 0; axis < 3; axis++)
            g->result.light.along[axis] += glow * (float)direction.at[axis];
        double grey = ty_tone_grey(glow) * cosine;
        g->light += grey;
        g->nearness += grey * c->nearness;
        g->result.slope =
            ty_step(g->result.slope, ty_step(direction, g->leaving.direction, -cosine),
                    3 * grey * c->nearness);
    }
}

static void add_cones(gauge *g, int rays)
{
    cone cones[TY_DOME_PATCHES];
    float total = 0, owed = 0.5f;
    for (size_t i = 0; i < TY_DOME_PATCHES; i++) {
        cones[i] = cone_of(g, i);
        total += cones[i].grey;
    }
    for (const cone *c = cones; c < cones + TY_DOME_PATCHES; c++) {
        if (c->grey == 0)
            continue;
        float due = (float)rays * c->grey / total;
        if (due >= 1 || rays >= TY_DOME_PATCHES / 2) {
            add_cone(g, c, (int)ceilf(due), 1);
        } else if ((owed += due) >= 1) {
            owed -= 1;
            add_cone(g, c, 1, 1 / due);
        }
    }
}

/* Adds the grey of a lamp's aureole to `sums`: what would fall on the surface, and what does. */
static void add_aureole(gauge *g, size_t index, int rays, double sums[2])
{
    const ty_lamp *lamp = &g->tracer->stage->lamps[index];
    ty_vec3 point = g->leaving.origin;
    ty_beam beam = ty_lamp_beam(lamp, point);
    double strength =
        ty_lamp_strength(lamp, point, &beam) * ty_dot(beam.direction, g->leaving.direction);
    if (!(strength > 0) || beam.distance <= 0 || lamp->light.kind == TY_LIGHT_SHADOWLESS)
        return;
    ty_rgb aureole = ty_gather_transmittance(g->tracer->media, index, point).aureole;
    double grey = strength * ty_rgb_grey(ty_rgb_mul(aureole, lamp->light.color)) / rays;
    for (int i = 0; i < rays && grey > 0; i++) {
        ty_vec3 direction = direction_in(beam.direction, aureole_spread, i, rays, 0);
        double weight = grey * ty_dot(direction, g->leaving.direction) /
                        ty_dot(beam.direction, g->leaving.direction);
        weight = ty_clamp(weight, 0, 2 * grey);
        if (weight == 0)
            continue;
        sums[0] += weight;
        sums[1] += weight * ty_tone_grey(seen_along(g, NULL, direction, beam.distance, weight));
    }
}

ty_gauging ty_gauge(ty_tracer *tracer, const ty_stations *domes, const ty_ray *leaving, int rays)
{
    gauge g = {.tracer = tracer, .leaving = *leaving};
    find_shares(&g, domes);
    add_cones(&g, rays);
    double aureoles[2] = {0};
    size_t lamps = tracer->stage->lamp_count;
    for (size_t i = 0; i < lamps; i++)
        add_aureole(&g, i, (int)ceil(rays * aureole_rays / sqrt((double)lamps)), aureoles);
    g.result.light.aureoles_seen = aureoles[0] > 0 ? (float)(aureoles[1] / aureoles[0]) : 1;
    g.result.slope = ty_scale(g.result.slope, g.light > 0 ? 1 / g.light : 0);
    double light = g.light + aureoles[1], nearness = g.nearness / source_distance + g.hiding;
    g.result.distance = nearness > 0 ? light / nearness : INFINITY;
    return g.result;
}
