#include "render/indirect/record_irradiance.h"

/* The filter's width in value, in standard deviations of the difference between two records. */
static const float filter_width = 2.5f;

/* Relative noise below this is hardly visible, and not worth the blur. */
static const float invisible_noise = 0.03f;

ty_rgba ty_record_irradiance_tilted(const ty_record_irradiance *irradiance, ty_vec3 tilt)
{
    ty_rgba light = irradiance->light;
    for (int axis = 0; axis < 3; axis++)
        light += irradiance->rotational_gradient[axis] * (float)tilt.at[axis];
    for (int i = 0; i < 3; i++)
        light[i] =
            irradiance->light[i] >= 0 ? ty_maxf(light[i], irradiance->light[i] / 4) : light[i];
    return light;
}

typedef struct filtering {
    const ty_irradiance_cache *cache;
    ty_record_irradiance *filtered; /* The output for each record. */
} filtering;

typedef struct neighbourhood {
    const ty_cache_record *centre;
    double spread; /* The mean variance of one path. */
    double count;
    ty_record_irradiance sum;
    float weight;
} neighbourhood;

/* Pools the variance over the neighbourhood, since a record that has missed a small, bright object
 * underestimates its own. */
static void pool_variance(void *context, ty_cache_record *record, float distance)
{
    neighbourhood *n = context;
    const ty_record_irradiance *irradiance = record->light;
    double weight = irradiance->count * (1 - distance);
    n->spread += weight * irradiance->variance * irradiance->count;
    n->count += weight;
}

static void add_neighbour(void *context, ty_cache_record *record, float distance)
{
    neighbourhood *n = context;
    const ty_record_irradiance *own = n->centre->light, *irradiance = record->light;
    float gap = ty_rgba_grey(irradiance->light - own->light) / filter_width;
    float variance = (float)(n->spread / n->count) * (1 / own->count + 1 / irradiance->count);
    float weight = irradiance->count * (1 - distance * distance) *
                   (float)ty_min(n->centre->radius / record->radius, 1) *
                   expf(-gap * gap / (2 * variance + 1e-20f));
    n->sum.light +=
        ty_record_irradiance_tilted(irradiance, ty_sub(n->centre->normal, record->normal)) * weight;
    for (int axis = 0; axis < 3; axis++)
        n->sum.rotational_gradient[axis] += irradiance->rotational_gradient[axis] * weight;
    n->weight += weight;
}

static void filter_record(void *context, size_t item, ty_worker *worker)
{
    (void)worker;
    const filtering *all = context;
    const ty_cache_record *record = &all->cache->list.items[item];
    neighbourhood n = {.centre = record};
    ty_cache_query query = {record->point, record->normal, record->owner};
    ty_irradiance_cache_visit(all->cache, &query, pool_variance, &n);
    ty_irradiance_cache_visit(all->cache, &query, add_neighbour, &n);
    ty_record_irradiance *irradiance = &all->filtered[item];
    *irradiance = *(const ty_record_irradiance *)record->light;
    if (!(n.weight > 0))
        return;
    float variance = (float)(n.spread / n.count) / irradiance->count;
    float tolerable = invisible_noise * ty_rgba_grey(irradiance->light);
    irradiance->light += (n.sum.light / n.weight - irradiance->light) * variance /
                         (variance + tolerable * tolerable + 1e-20f);
    irradiance->variance /= 2;
    for (int axis = 0; axis < 3; axis++)
        irradiance->rotational_gradient[axis] = n.sum.rotational_gradient[axis] / n.weight;
}

void ty_irradiance_cache_filter(ty_arena *arena, ty_pool *pool, ty_irradiance_cache *cache)
{
    filtering all = {cache, TY_NEW_ARRAY(arena, ty_record_irradiance, cache->list.count)};
    ty_pool_run(pool, cache->list.count, filter_record, &all);
    for (size_t i = 0; i < cache->list.count; i++)
        cache->list.items[i].light = &all.filtered[i];
}

typedef struct blend {
    ty_vec3 normal;
    ty_rgba sum;
    float weight;
} blend;

/* A small record is more accurate than a large one that overlaps it, and weighs more. */
static void blend_in(void *context, ty_cache_record *record, float distance)
{
    blend *b = context;
    float weight = ty_cache_record_weight(distance) * (float)(record->least / record->radius);
    b->sum +=
        ty_record_irradiance_tilted(record->light, ty_sub(b->normal, record->normal)) * weight;
    b->weight += weight;
}

bool ty_irradiance_cache_interpolate(const ty_irradiance_cache *cache, const ty_cache_query *query,
                                     ty_vec3 normal, ty_rgba *light)
{
    blend b = {.normal = normal};
    ty_irradiance_cache_visit(cache, query, blend_in, &b);
    if (b.weight > 1e-7f)
        *light = b.sum / b.weight;
    return b.weight > 1e-7f;
}
