#include "render/coherent/candidates.h"

#include <string.h>

#include "render/scene/emitters.h"

/* The cache has so many slots, and forgets all after describing so many parts. */
enum { SLOTS = 256, MOST_DESCRIPTIONS = 1024 };

/* Floats hold the squares of the lengths between these. */
static const double least_size = 1e-12, most_size = 1e15;

struct ty_part_cache {
    const ty_render_scene *scene;
    ty_arena *arena;
    size_t descriptions;
    ty_simple_solid slots[SLOTS];
};

ty_part_cache *ty_part_cache_create(ty_arena *arena, const ty_render_scene *scene)
{
    ty_part_cache *cache = TY_NEW(arena, ty_part_cache);
    cache->scene = scene;
    cache->arena = ty_arena_nest(arena);
    return cache;
}

void ty_part_cache_trim(ty_part_cache *cache)
{
    if (cache->descriptions < MOST_DESCRIPTIONS)
        return;
    ty_arena_rewind(cache->arena, (ty_arena_mark){0});
    memset(cache->slots, 0, sizeof cache->slots);
    cache->descriptions = 0;
}

static bool suits_floats(const ty_simple_solid *simple)
{
    for (int i = 0; i < simple->count; i++) {
        double size = ty_magnitude(ty_box_size(simple->leaves[i].solid->bounds));
        if (simple->leaves[i].convex->quadric_count > 0 && !(size > least_size && size < most_size))
            return false;
    }
    return true;
}

/* An emitter does not count as simple, since the sampler hides it from some rays. */
static const ty_simple_solid *describe(ty_part_cache *cache, uint32_t number)
{
    const ty_solid *part = &cache->scene->world->children[number];
    const ty_emitters *emitters = cache->scene->emitters;
    ty_simple_solid *own = &cache->slots[number % SLOTS];
    if (own->part == part)
        return own;
    cache->descriptions++;
    bool is_emitter =
        emitters && emitters->other_objects.children[number].label.flags != part->label.flags;
    if (is_emitter || !ty_simple_solid_of(cache->arena, part, own) || !suits_floats(own))
        *own = (ty_simple_solid){.part = part};
    return own;
}

/* Holds all the rays from a box, by a ray from its centre and the box's half size. */
typedef struct shaft {
    ty_vec3 start, inverse, half;
    double length;
} shaft;

typedef struct search {
    ty_part_cache *cache;
    const ty_frustum *frustum; /* NULL for the shaft. */
    shaft shaft;
    unsigned hidden;
    ty_candidates *found;
} search;

/* A NaN, of a ray in a box's face, limits nothing. */
static bool shaft_meets(const shaft *own, const ty_box *box)
{
    ty_range along = {0, own->length};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        double low = (box->low.at[i] - own->half.at[i] - own->start.at[i]) * own->inverse.at[i];
        double high = (box->high.at[i] + own->half.at[i] - own->start.at[i]) * own->inverse.at[i];
        along = ty_range_overlap(
            own->inverse.at[i] < 0 ? (ty_range){high, low} : (ty_range){low, high}, along);
    }
    return along.low <= along.high;
}

static bool meets(void *context, const ty_box *box)
{
    const search *s = context;
    return s->frustum ? ty_frustum_meets_box(s->frustum, box) : shaft_meets(&s->shaft, box);
}

static bool consider(void *context, uint32_t number)
{
    search *s = context;
    const ty_solid *part = &s->cache->scene->world->children[number];
    if ((part->kind == TY_SOLID_LEAF && (part->label.flags & s->hidden)) ||
        !(s->frustum ? ty_frustum_meets_part(s->frustum, part)
                     : part->outside || meets(s, &part->bounds)))
        return true;
    const ty_simple_solid *whole = describe(s->cache, number);
    if (whole->count > 0 && (part->label.flags & s->hidden))
        return true;
    if (s->found->count == TY_MOST_CANDIDATES)
        return false;
    ty_simple_solid *own = &s->found->items[s->found->count++];
    own->part = part, own->body_count = whole->body_count, own->count = 0;
    for (int i = 0; i < whole->count; i++)
        if (i <= whole->body_count || meets(s, &whole->leaves[i].solid->bounds))
            own->leaves[own->count++] = whole->leaves[i];
    return true;
}

static bool find(search *s)
{
    const ty_solid *world = s->cache->scene->world;
    s->found->count = 0;
    if (world->bvh)
        return s->frustum ? ty_frustum_search(s->frustum, world->bvh, consider, s)
                          : ty_bvh_search(world->bvh, &(ty_bvh_query){meets, consider, s});
    for (uint32_t i = 0; i < world->child_count; i++)
        consider(s, i);
    return true;
}

bool ty_candidates_in_view(ty_part_cache *cache, const ty_frustum *rays, ty_candidates *found)
{
    return find(&(search){cache, rays, .hidden = TY_OBJECT_NO_IMAGE, found});
}

bool ty_candidates_in_shaft(ty_part_cache *cache, ty_box points, const ty_light *light,
                            ty_candidates *found)
{
    ty_vec3 centre = ty_box_centre(points), half = ty_scale(ty_box_size(points), 0.5);
    ty_light_sample way = ty_light_sample_at(light, centre);
    ty_vec3 inverse = ty_vec(1 / way.direction.x, 1 / way.direction.y, 1 / way.direction.z);
    shaft rays = {centre, inverse, half, way.distance + (light->directional ? ty_length(half) : 0)};
    return find(&(search){cache, NULL, rays, TY_OBJECT_NO_SHADOW, found});
}
