#include "render/indirect/irradiance_cache.h"

/* A record covers the points within this normalised distance. */
static const float covered = 0.6f;

static ty_box box_of(const void *context, size_t item)
{
    const ty_cache_record *record = (const ty_cache_record *)context + item;
    double width = record->radius, length = ty_cache_record_length(record);
    ty_vec3 reach;
    for (int i = 0; i < 3; i++)
        reach.at[i] =
            sqrt(ty_lerp(width * width, length * length, record->view.at[i] * record->view.at[i]));
    return (ty_box){ty_sub(record->point, reach), ty_add(record->point, reach)};
}

void ty_irradiance_cache_index(ty_arena *arena, ty_irradiance_cache *cache)
{
    cache->bvh =
        ty_bvh_build(arena, &(ty_bvh_source){cache->list.count, box_of, cache->list.items, 4});
}

/* The squared normalised distance, without the terms for the normal. */
static double separation(const ty_cache_record *record, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(point, record->point);
    double along = ty_dot(offset, record->view), length = ty_cache_record_length(record);
    return ty_max(ty_dot(offset, offset) - along * along, 0) / (record->radius * record->radius) +
           along * along / (length * length);
}

typedef struct search {
    const ty_irradiance_cache *cache;
    ty_cache_query query;
    ty_cache_record_visitor *visit;
    void *context;
} search;

/* The squared normalised distance; INFINITY if the record has another owner. */
static inline double square_distance(const ty_cache_record *record, const ty_cache_query *query)
{
    double turn = ty_dot(record->normal, ty_sub(record->normal, query->normal));
    double square = separation(record, query->point) + TY_NORMAL_PENALTY * ty_max(turn, 0);
    double off =
        record->flatness *
        ty_dot(ty_sub(query->point, record->point), ty_add(record->normal, query->normal)) /
        (2 * record->radius);
    return !record->owner || record->owner == query->owner ? square + off * off : INFINITY;
}

static void try_record(void *context, uint32_t item)
{
    const search *s = context;
    ty_cache_record *record = &s->cache->list.items[item];
    double square = square_distance(record, &s->query);
    if (square < 1)
        s->visit(s->context, record, sqrtf((float)square));
}

void ty_irradiance_cache_visit(const ty_irradiance_cache *cache, const ty_cache_query *query,
                               ty_cache_record_visitor *visit, void *context)
{
    search s = {cache, *query, visit, context};
    ty_bvh_search_point(&cache->bvh, s.query.point, try_record, &s);
}

typedef struct box_search {
    const ty_irradiance_cache *cache;
    ty_box box;
    void (*visit)(void *context, const ty_cache_record *record);
    void *context;
} box_search;

static bool try_record_in_box(void *context, uint32_t item)
{
    const box_search *s = context;
    const ty_cache_record *record = &s->cache->list.items[item];
    ty_box own = box_of(record, 0);
    if (ty_boxes_meet(&own, &s->box))
        s->visit(s->context, record);
    return true;
}

void ty_irradiance_cache_visit_box(const ty_irradiance_cache *cache, ty_box box,
                                   void (*visit)(void *context, const ty_cache_record *record),
                                   void *context)
{
    box_search s = {cache, box, visit, context};
    ty_bvh_search_region(&cache->bvh, &(ty_bvh_region){.bounds = &box}, try_record_in_box, &s);
}

typedef struct cover {
    const ty_cache_record *record;
    float distance;
} cover;

static void note_cover(void *context, ty_cache_record *record, float distance)
{
    cover *nearest = context;
    if (distance < nearest->distance)
        *nearest = (cover){record, distance};
}

const ty_cache_record *ty_irradiance_cache_cover(const ty_irradiance_cache *cache,
                                                 const ty_cache_query *query,
                                                 const ty_cache_record *guess)
{
    if (guess && sqrtf((float)square_distance(guess, query)) < covered)
        return guess;
    cover nearest = {NULL, covered};
    ty_irradiance_cache_visit(cache, query, note_cover, &nearest);
    return nearest.record;
}

static void limit_by(ty_cache_record *record, const ty_cache_record *other)
{
    double most = other->radius + ty_length(ty_sub(record->point, other->point)) / 2;
    record->radius = ty_clamp(most, record->least, record->radius);
}

static void clamp_pair(void *context, uint32_t item)
{
    const search *s = context;
    ty_cache_record *old = &s->cache->list.items[item], *new = s->context;
    limit_by(old, new);
    limit_by(new, old);
}

void ty_irradiance_cache_clamp_neighbours(ty_irradiance_cache *cache, size_t first)
{
    for (size_t i = first; i < cache->list.count; i++) {
        search s = {cache, {.point = cache->list.items[i].point}, .context = &cache->list.items[i]};
        ty_bvh_search_point(&cache->bvh, s.query.point, clamp_pair, &s);
    }
}
