/* Scattered places at which light is known, and how much each counts at a place nearby. */
#ifndef TY_RENDER_INDIRECT_IRRADIANCE_CACHE_H
#define TY_RENDER_INDIRECT_IRRADIANCE_CACHE_H

#include "geometry/bvh.h"

/* It reaches as far as a spheroid about the line of sight, so that ground seen at a grazing angle
 * needs no more stations than a wall. */
typedef struct ty_cache_record {
    ty_vec3 point, sight;
    ty_vec3 normal;    /* 0 if the light is the same for any. */
    double radius;     /* Over which its light changes, but kept within `least` and some most. */
    double least;      /* Across the line of sight. */
    double stretch;    /* `least` is so many times longer along it. */
    double flatness;   /* How much sooner its reach ends off its plane; 0 for no sooner. */
    const void *owner; /* It only counts on this; NULL for anywhere. */
    void *light;
} ty_cache_record;

typedef struct ty_irradiance_cache {
    TY_LIST(ty_cache_record) list;
    ty_bvh bvh; /* Valid once indexed. */
} ty_irradiance_cache;

void ty_irradiance_cache_index(ty_arena *arena, ty_irradiance_cache *stations);

/* `remoteness` is below 1: 0 at the station, and 1 where its reach ends. */
typedef void ty_cache_record_visitor(void *context, ty_cache_record *station, float remoteness);

/* A place that asks for light. */
typedef struct ty_cache_query {
    ty_vec3 point, normal;
    const void *owner;
} ty_cache_query;

/* Calls `visit` for the stations that reach a point, in an order that depends on nothing else. */
void ty_irradiance_cache_visit(const ty_irradiance_cache *stations, const ty_cache_query *asker,
                               ty_cache_record_visitor *visit, void *context);

/* Whether a station is near enough to the point that another there would add little. */
bool ty_irradiance_cache_cover(const ty_irradiance_cache *stations, const ty_cache_query *asker);

/* There must be one. */
const ty_cache_record *ty_irradiance_cache_nearest(const ty_irradiance_cache *stations,
                                                   ty_vec3 point);

/* A station may have overlooked a small thing that a later one has found. So none keeps a radius
 * that is more than a neighbour's and the way to it (Krivanek and others 2006). The stations from
 * `first` on are new, and the others indexed. */
void ty_irradiance_cache_clamp_neighbours(ty_irradiance_cache *stations, size_t first);

static inline float ty_cache_record_weight(float remoteness)
{
    float nearness = 1 - remoteness;
    return nearness * nearness * (1 + 2 * remoteness);
}

#endif
