#include "render/indirect/glow.h"

/* Two glows are alike while they differ by fewer standard deviations than this. */
static const float forgiven = 2.5f;

/* Noise that is this part of the light is hardly seen, so it is not worth the blur. */
static const float unseen = 0.03f;

ty_tone ty_glow_tilted(const ty_glow *glow, ty_vec3 tilt)
{
    ty_tone light = glow->light;
    for (int axis = 0; axis < 3; axis++)
        light += glow->turning[axis] * (float)tilt.at[axis];
    for (int i = 0; i < 3; i++)
        light[i] = glow->light[i] >= 0 ? fmaxf(light[i], glow->light[i] / 4) : light[i];
    return light;
}

typedef struct pooling {
    const ty_stations *stations;
    ty_glow *pooled; /* For each of them. */
} pooling;

typedef struct neighbourhood {
    const ty_station *centre;
    double spread; /* The mean variance of one path. */
    double count;
    ty_glow sum;
    float weight;
} neighbourhood;

/* A station that has missed a small bright thing believes itself exact, but its neighbours know. */
static void learn_spread(void *context, ty_station *station, float remoteness)
{
    neighbourhood *n = context;
    const ty_glow *glow = station->light;
    double weight = glow->count * (1 - remoteness);
    n->spread += weight * glow->variance * glow->count;
    n->count += weight;
}

static void pool_in(void *context, ty_station *station, float remoteness)
{
    neighbourhood *n = context;
    const ty_glow *own = n->centre->light, *glow = station->light;
    float gap = ty_tone_grey(glow->light - own->light) / forgiven;
    float variance = (float)(n->spread / n->count) * (1 / own->count + 1 / glow->count);
    float weight = glow->count * (1 - remoteness * remoteness) *
                   (float)ty_min(n->centre->radius / station->radius, 1) *
                   expf(-gap * gap / (2 * variance + 1e-20f));
    n->sum.light += ty_glow_tilted(glow, ty_sub(n->centre->normal, station->normal)) * weight;
    for (int axis = 0; axis < 3; axis++)
        n->sum.turning[axis] += glow->turning[axis] * weight;
    n->weight += weight;
}

static void pool_one(void *context, size_t item, ty_worker *worker)
{
    (void)worker;
    const pooling *all = context;
    const ty_station *station = &all->stations->list.items[item];
    neighbourhood n = {.centre = station};
    ty_asker asker = {station->point, station->normal, station->owner};
    ty_stations_visit(all->stations, &asker, learn_spread, &n);
    ty_stations_visit(all->stations, &asker, pool_in, &n);
    ty_glow *glow = &all->pooled[item];
    *glow = *(const ty_glow *)station->light;
    if (!(n.weight > 0))
        return;
    float variance = (float)(n.spread / n.count) / glow->count;
    float bearable = unseen * ty_tone_grey(glow->light);
    glow->light += (n.sum.light / n.weight - glow->light) * variance /
                   (variance + bearable * bearable + 1e-20f);
    glow->variance /= 2;
    for (int axis = 0; axis < 3; axis++)
        glow->turning[axis] = n.sum.turning[axis] / n.weight;
}

void ty_glows_pool(ty_arena *arena, ty_pool *pool, ty_stations *stations)
{
    pooling all = {stations, TY_NEW_ARRAY(arena, ty_glow, stations->list.count)};
    ty_pool_run(pool, stations->list.count, pool_one, &all);
    for (size_t i = 0; i < stations->list.count; i++)
        stations->list.items[i].light = &all.pooled[i];
}

typedef struct blend {
    ty_vec3 normal;
    ty_tone sum;
    float weight;
} blend;

/* A narrow station knows its place better than a wide one that also reaches it. */
static void blend_in(void *context, ty_station *station, float remoteness)
{
    blend *b = context;
    float weight = ty_station_weight(remoteness) * (float)(station->least / station->radius);
    b->sum += ty_glow_tilted(station->light, ty_sub(b->normal, station->normal)) * weight;
    b->weight += weight;
}

bool ty_glows_blend(const ty_stations *stations, const ty_asker *asker, ty_vec3 normal,
                    ty_tone *light)
{
    blend b = {.normal = normal};
    ty_stations_visit(stations, asker, blend_in, &b);
    if (b.weight > 1e-7f)
        *light = b.sum / b.weight;
    return b.weight > 1e-7f;
}
