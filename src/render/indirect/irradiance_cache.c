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

static void add_tree(ty_arena *arena, ty_irradiance_cache *cache, size_t first)
{
    size_t count = cache->list.count - first;
    if (count == 0)
        return;
    ty_bvh bvh = ty_bvh_build(arena, &(ty_bvh_source){count, box_of, cache->list.items + first, 4});
    TY_PUSH(arena, cache->trees) = (ty_record_tree){first, count, bvh};
}

void ty_irradiance_cache_index(ty_arena *arena, ty_irradiance_cache *cache)
{
    cache->trees.count = 0;
    add_tree(arena, cache, 0);
}

/* The new records take in the last trees, while those are less than half their size. So there are
 * few trees, and few records are sorted twice. */
void ty_irradiance_cache_index_new(ty_arena *arena, ty_irradiance_cache *cache)
{
    size_t first = 0;
    for (const ty_record_tree *tree = cache->trees.items; tree < TY_END(cache->trees); tree++)
        first += tree->count;
    while (cache->trees.count > 0 && 2 * TY_END(cache->trees)[-1].count < cache->list.count - first)
        first = cache->trees.items[--cache->trees.count].first;
    add_tree(arena, cache, first);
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
    ty_cache_record *records; /* Those of the tree that is being searched. */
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
    ty_cache_record *record = &s->records[item];
    double square = square_distance(record, &s->query);
    if (square < 1)
        s->visit(s->context, record, sqrtf((float)square));
}

static void search_trees(const ty_irradiance_cache *cache, search s,
                         void (*visit)(void *context, uint32_t item))
{
    for (const ty_record_tree *tree = cache->trees.items; tree < TY_END(cache->trees); tree++) {
        s.records = cache->list.items + tree->first;
        ty_bvh_search_point(&tree->bvh, s.query.point, visit, &s);
    }
}

void ty_irradiance_cache_visit(const ty_irradiance_cache *cache, const ty_cache_query *query,
                               ty_cache_record_visitor *visit, void *context)
{
    search_trees(cache, (search){NULL, *query, visit, context}, try_record);
}

typedef struct box_search {
    const ty_cache_record *records;
    ty_box box;
    void (*visit)(void *context, const ty_cache_record *record);
    void *context;
} box_search;

static bool try_record_in_box(void *context, uint32_t item)
{
    const box_search *s = context;
    const ty_cache_record *record = &s->records[item];
    ty_box own = box_of(record, 0);
    if (ty_boxes_meet(&own, &s->box))
        s->visit(s->context, record);
    return true;
}

void ty_irradiance_cache_visit_box(const ty_irradiance_cache *cache, ty_box box,
                                   void (*visit)(void *context, const ty_cache_record *record),
                                   void *context)
{
    for (const ty_record_tree *tree = cache->trees.items; tree < TY_END(cache->trees); tree++) {
        box_search s = {cache->list.items + tree->first, box, visit, context};
        ty_bvh_search_region(&tree->bvh, &(ty_bvh_region){.bounds = &box}, try_record_in_box, &s);
    }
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
    ty_cache_record *old = &s->records[item], *new = s->context;
    limit_by(old, new);
    limit_by(new, old);
}

void ty_irradiance_cache_clamp_neighbours(ty_irradiance_cache *cache, size_t first)
{
    for (ty_cache_record *own = cache->list.items + first; own < TY_END(cache->list); own++)
        search_trees(cache, (search){.query.point = own->point, .context = own}, clamp_pair);
}
