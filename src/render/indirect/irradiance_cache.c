#include "render/indirect/irradiance_cache.h"

/* A station covers what is at most this remote. */
static const float covered = 0.6f;

/* The square of the remoteness grows by this much for each unit of 1 - cos between normals. */
static const double turn_cost = 3;

static double length_of(const ty_cache_record *station)
{
    return ty_max(station->radius, station->least * station->stretch);
}

static ty_box box_of(const void *context, size_t item)
{
    const ty_cache_record *station = (const ty_cache_record *)context + item;
    double width = station->radius, length = length_of(station);
    ty_vec3 reach;
    for (int i = 0; i < 3; i++)
        reach.at[i] = sqrt(
            ty_lerp(width * width, length * length, station->sight.at[i] * station->sight.at[i]));
    return (ty_box){ty_sub(station->point, reach), ty_add(station->point, reach)};
}

void ty_irradiance_cache_index(ty_arena *arena, ty_irradiance_cache *stations)
{
    stations->bvh = ty_bvh_build(
        arena, &(ty_bvh_source){stations->list.count, box_of, stations->list.items, 4});
}

/* The square of the remoteness, whatever the normal. */
static double separation(const ty_cache_record *station, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(point, station->point);
    double along = ty_dot(offset, station->sight), length = length_of(station);
    return ty_max(ty_dot(offset, offset) - along * along, 0) / (station->radius * station->radius) +
           along * along / (length * length);
}

typedef struct search {
    const ty_irradiance_cache *stations;
    ty_cache_query asker;
    ty_cache_record_visitor *visit;
    void *context;
} search;

static void try_station(void *context, uint32_t item)
{
    const search *s = context;
    ty_cache_record *station = &s->stations->list.items[item];
    double turn = ty_dot(station->normal, ty_sub(station->normal, s->asker.normal));
    double square = separation(station, s->asker.point) + turn_cost * ty_max(turn, 0);
    double off =
        station->flatness *
        ty_dot(ty_sub(s->asker.point, station->point), ty_add(station->normal, s->asker.normal)) /
        (2 * station->radius);
    square += off * off;
    if (square < 1 && (!station->owner || station->owner == s->asker.owner))
        s->visit(s->context, station, sqrtf((float)square));
}

void ty_irradiance_cache_visit(const ty_irradiance_cache *stations, const ty_cache_query *asker,
                               ty_cache_record_visitor *visit, void *context)
{
    search s = {stations, *asker, visit, context};
    ty_bvh_search_point(&stations->bvh, s.asker.point, try_station, &s);
}

static void note_cover(void *context, ty_cache_record *station, float remoteness)
{
    (void)station;
    *(bool *)context |= remoteness < covered;
}

bool ty_irradiance_cache_cover(const ty_irradiance_cache *stations, const ty_cache_query *asker)
{
    bool found = false;
    ty_irradiance_cache_visit(stations, asker, note_cover, &found);
    return found;
}

const ty_cache_record *ty_irradiance_cache_nearest(const ty_irradiance_cache *stations,
                                                   ty_vec3 point)
{
    const ty_cache_record *nearest = stations->list.items;
    double least = INFINITY;
    for (const ty_cache_record *station = nearest; station < TY_END(stations->list); station++) {
        double own = separation(station, point);
        nearest = own < least ? station : nearest;
        least = ty_min(own, least);
    }
    return nearest;
}

static void limit_by(ty_cache_record *station, const ty_cache_record *other)
{
    double most = other->radius + ty_length(ty_sub(station->point, other->point)) / 2;
    station->radius = ty_clamp(most, station->least, station->radius);
}

static void narrow_pair(void *context, uint32_t item)
{
    const search *s = context;
    ty_cache_record *old = &s->stations->list.items[item], *new = s->context;
    limit_by(old, new);
    limit_by(new, old);
}

void ty_irradiance_cache_clamp_neighbours(ty_irradiance_cache *stations, size_t first)
{
    for (size_t i = first; i < stations->list.count; i++) {
        search s = {stations,
                    {.point = stations->list.items[i].point},
                    .context = &stations->list.items[i]};
        ty_bvh_search_point(&stations->bvh, s.asker.point, narrow_pair, &s);
    }
}
