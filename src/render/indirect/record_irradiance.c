#include "render/indirect/record_irradiance.h"

/* Two glows are alike while they differ by fewer standard deviations than this. */
static const float forgiven = 2.5f;

/* Noise that is this part of the light is hardly seen, so it is not worth the blur. */
static const float unseen = 0.03f;

ty_rgba ty_record_irradiance_tilted(const ty_record_irradiance *radiance, ty_vec3 tilt)
{
    ty_rgba light = radiance->light;
    for (int axis = 0; axis < 3; axis++)
        light += radiance->turning[axis] * (float)tilt.at[axis];
    for (int i = 0; i < 3; i++)
        light[i] = radiance->light[i] >= 0 ? fmaxf(light[i], radiance->light[i] / 4) : light[i];
    return light;
}

typedef struct pooling {
    const ty_irradiance_cache *stations;
    ty_record_irradiance *pooled; /* For each of them. */
} pooling;

typedef struct neighbourhood {
    const ty_cache_record *centre;
    double spread; /* The mean variance of one path. */
    double count;
    ty_record_irradiance sum;
    float weight;
} neighbourhood;

/* A station that has missed a small bright thing believes itself exact, but its neighbours know. */
static void learn_spread(void *context, ty_cache_record *station, float remoteness)
{
    neighbourhood *n = context;
    const ty_record_irradiance *radiance = station->light;
    double weight = radiance->count * (1 - remoteness);
    n->spread += weight * radiance->variance * radiance->count;
    n->count += weight;
}

static void pool_in(void *context, ty_cache_record *station, float remoteness)
{
    neighbourhood *n = context;
    const ty_record_irradiance *own = n->centre->light, *radiance = station->light;
    float gap = ty_rgba_grey(radiance->light - own->light) / forgiven;
    float variance = (float)(n->spread / n->count) * (1 / own->count + 1 / radiance->count);
    float weight = radiance->count * (1 - remoteness * remoteness) *
                   (float)ty_min(n->centre->radius / station->radius, 1) *
                   expf(-gap * gap / (2 * variance + 1e-20f));
    n->sum.light +=
        ty_record_irradiance_tilted(radiance, ty_sub(n->centre->normal, station->normal)) * weight;
    for (int axis = 0; axis < 3; axis++)
        n->sum.turning[axis] += radiance->turning[axis] * weight;
    n->weight += weight;
}

static void pool_one(void *context, size_t item, ty_worker *worker)
{
    (void)worker;
    const pooling *all = context;
    const ty_cache_record *station = &all->stations->list.items[item];
    neighbourhood n = {.centre = station};
    ty_cache_query asker = {station->point, station->normal, station->owner};
    ty_irradiance_cache_visit(all->stations, &asker, learn_spread, &n);
    ty_irradiance_cache_visit(all->stations, &asker, pool_in, &n);
    ty_record_irradiance *radiance = &all->pooled[item];
    *radiance = *(const ty_record_irradiance *)station->light;
    if (!(n.weight > 0))
        return;
    float variance = (float)(n.spread / n.count) / radiance->count;
    float bearable = unseen * ty_rgba_grey(radiance->light);
    radiance->light += (n.sum.light / n.weight - radiance->light) * variance /
                       (variance + bearable * bearable + 1e-20f);
    radiance->variance /= 2;
    for (int axis = 0; axis < 3; axis++)
        radiance->turning[axis] = n.sum.turning[axis] / n.weight;
}

void ty_irradiance_cache_filter(ty_arena *arena, ty_pool *pool, ty_irradiance_cache *stations)
{
    pooling all = {stations, TY_NEW_ARRAY(arena, ty_record_irradiance, stations->list.count)};
    ty_pool_run(pool, stations->list.count, pool_one, &all);
    for (size_t i = 0; i < stations->list.count; i++)
        stations->list.items[i].light = &all.pooled[i];
}

typedef struct blend {
    ty_vec3 normal;
    ty_rgba sum;
    float weight;
} blend;

/* A narrow station knows its place better than a wide one that also reaches it. */
static void blend_in(void *context, ty_cache_record *station, float remoteness)
{
    blend *b = context;
    float weight = ty_cache_record_weight(remoteness) * (float)(station->least / station->radius);
    b->sum +=
        ty_record_irradiance_tilted(station->light, ty_sub(b->normal, station->normal)) * weight;
    b->weight += weight;
}

bool ty_irradiance_cache_interpolate(const ty_irradiance_cache *stations,
                                     const ty_cache_query *asker, ty_vec3 normal, ty_rgba *light)
{
    blend b = {.normal = normal};
    ty_irradiance_cache_visit(stations, asker, blend_in, &b);
    if (b.weight > 1e-7f)
        *light = b.sum / b.weight;
    return b.weight > 1e-7f;
}
