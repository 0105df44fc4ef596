/* Scattered places at which light is known, and how much each counts at a place nearby. */
#ifndef TY_RENDER_INDIRECT_STATION_H
#define TY_RENDER_INDIRECT_STATION_H

#include "geometry/bvh.h"

/* It reaches as far as a spheroid about the line of sight, so that ground seen at a grazing angle
 * needs no more stations than a wall. */
typedef struct ty_station {
    ty_vec3 point, sight;
    ty_vec3 normal;    /* 0 if the light is the same for any. */
    double radius;     /* Over which its light changes, but kept within `least` and some most. */
    double least;      /* Across the line of sight. */
    double stretch;    /* `least` is so many times longer along it. */
    double flatness;   /* How much sooner its reach ends off its plane; 0 for no sooner. */
    const void *owner; /* It only counts on this; NULL for anywhere. */
    void *light;
} ty_station;

typedef struct ty_stations {
    TY_LIST(ty_station) list;
    ty_bvh bvh; /* Valid once indexed. */
} ty_stations;

void ty_stations_index(ty_arena *arena, ty_stations *stations);

/* `remoteness` is below 1: 0 at the station, and 1 where its reach ends. */
typedef void ty_station_visitor(void *context, ty_station *station, float remoteness);

/* A place that asks for light. */
typedef struct ty_asker {
    ty_vec3 point, normal;
    const void *owner;
} ty_asker;

/* Calls `visit` for the stations that reach a point, in an order that depends on nothing else. */
void ty_stations_visit(const ty_stations *stations, const ty_asker *asker,
                       ty_station_visitor *visit, void *context);

/* Whether a station is near enough to the point that another there would add little. */
bool ty_stations_cover(const ty_stations *stations, const ty_asker *asker);

/* There must be one. */
const ty_station *ty_stations_nearest(const ty_stations *stations, ty_vec3 point);

/* A station may have overlooked a small thing that a later one has found. So none keeps a radius
 * that is more than a neighbour's and the way to it (Krivanek and others 2006). The stations from
 * `first` on are new, and the others indexed. */
void ty_stations_narrow(ty_stations *stations, size_t first);

static inline float ty_station_weight(float remoteness)
{
    float nearness = 1 - remoteness;
    return nearness * nearness * (1 + 2 * remoteness);
}

#endif
