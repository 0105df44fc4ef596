/* The irradiance cache (Ward, Rubinstein and Clear 1988): sparse records of light, and the weight
 * of each at a point nearby. */
#ifndef TY_RENDER_INDIRECT_IRRADIANCE_CACHE_H
#define TY_RENDER_INDIRECT_IRRADIANCE_CACHE_H

#include "geometry/bvh.h"

/* A record is valid within a spheroid that is elongated along the view direction, so that ground
 * seen at a grazing angle needs no more records than a wall. */
typedef struct ty_cache_record {
    ty_vec3 point, view;
    ty_vec3 normal;    /* Zero if the light does not depend on the normal. */
    double radius;     /* The distance over which its light changes, clamped. */
    double least;      /* The lower limit on the radius, across the view direction. */
    double stretch;    /* The limit is this many times larger along the view direction. */
    double flatness;   /* The penalty for distance from the record's tangent plane; 0 for none. */
    const void *owner; /* Only queries with the same owner use the record; NULL for all. */
    void *light;
} ty_cache_record;

/* A tree of `count` records, which it numbers from `first`. */
typedef struct ty_record_tree {
    size_t first, count;
    ty_bvh bvh;
} ty_record_tree;

typedef struct ty_irradiance_cache {
    TY_LIST(ty_cache_record) list;
    TY_LIST(ty_record_tree) trees; /* Of the records that have been indexed, in their order. */
} ty_irradiance_cache;

/* Puts all records in one tree, which is the quickest to search. */
void ty_irradiance_cache_index(ty_arena *arena, ty_irradiance_cache *cache);

/* Indexes those that have been added since the last time, for a cache that is still growing. The
 * radii of the others may have shrunk. */
void ty_irradiance_cache_index_new(ty_arena *arena, ty_irradiance_cache *cache);

/* `distance` is normalised: 0 at the record, and 1 at the edge of its validity. */
typedef void ty_cache_record_visitor(void *context, ty_cache_record *record, float distance);

/* A point at which the cache is read. */
typedef struct ty_cache_query {
    ty_vec3 point, normal;
    const void *owner;
} ty_cache_query;

/* Calls `visit` for the records that are valid at a point, in a deterministic order. */
void ty_irradiance_cache_visit(const ty_irradiance_cache *cache, const ty_cache_query *query,
                               ty_cache_record_visitor *visit, void *context);

/* The same for all records that may be valid somewhere in a box. */
void ty_irradiance_cache_visit_box(const ty_irradiance_cache *cache, ty_box box,
                                   void (*visit)(void *context, const ty_cache_record *record),
                                   void *context);

/* A record that is so near to the point that another there would add little, or NULL. The guess,
 * which may be NULL, is tried first. */
const ty_cache_record *ty_irradiance_cache_cover(const ty_irradiance_cache *cache,
                                                 const ty_cache_query *query,
                                                 const ty_cache_record *guess);

/* Neighbour clamping (Krivanek et al. 2006). A record may have missed a small object that another
 * has found, so its radius is limited by its neighbours' radii and distances. The records from
 * `first` on are new, and the others must be indexed. */
void ty_irradiance_cache_clamp_neighbours(ty_irradiance_cache *cache, size_t first);

/* The squared normalised distance grows by this much for each unit of 1 - cos between the
 * normals. */
#define TY_NORMAL_PENALTY 3

/* The reach of a record along its view direction. */
static inline double ty_cache_record_length(const ty_cache_record *record)
{
    return ty_max(record->radius, record->least * record->stretch);
}

static inline float ty_cache_record_weight(float distance)
{
    float rest = 1 - distance;
    return rest * rest * (1 + 2 * distance);
}

#endif
