/* Opaque solids that packets of rays meet in closed form: what is inside all of some convex
 * bodies, and in none of some convex holes. */
#ifndef TY_RENDER_STREAM_SIMPLE_SOLID_H
#define TY_RENDER_STREAM_SIMPLE_SOLID_H

#include "geometry/solid.h"
#include "medium/convex_clip.h"

enum { TY_MOST_SIMPLE_LEAVES = 15 };

typedef struct ty_simple_leaf {
    const ty_solid *solid;
    const ty_convex *convex;
    bool is_matt; /* It has one Lambertian layer, and no light group. */
} ty_simple_leaf;

typedef struct ty_simple_solid {
    const ty_solid *part;
    int body_count, count;
    ty_simple_leaf leaves[TY_MOST_SIMPLE_LEAVES]; /* The bodies, and then the holes. */
} ty_simple_solid;

/* Returns false if the part is not simple. */
bool ty_simple_solid_of(ty_arena *arena, const ty_solid *part, ty_simple_solid *simple);

typedef struct ty_simple_entry {
    ty_float8 distance;  /* 0 for a ray that starts inside, and INFINITY for one that misses. */
    ty_int32x8 leaf;     /* The one whose surface is there. */
    ty_int32x8 doubtful; /* Two faces are too close together for a float to tell what happens. */
} ty_simple_entry;

/* Faces that are nearer than this part of their distance coincide. */
#define TY_SIMPLE_COINCIDENT 2e-6f

TY_INLINE ty_int32x8 ty_faces_coincide(ty_float8 distance, ty_float8 other)
{
    return ty_float8_abs(other - distance) < TY_SIMPLE_COINCIDENT * distance;
}

/* Moves the entries out of the holes. */
TY_INLINE void ty_simple_solid_pass_holes(const ty_simple_solid *solid, const ty_ray8 *rays,
                                          ty_int32x8 lanes, ty_simple_entry *entry)
{
    ty_range8 holes[TY_MOST_SIMPLE_LEAVES];
    for (int i = solid->body_count; i < solid->count; i++)
        holes[i] = ty_ray8_clip(rays, solid->leaves[i].convex,
                                (ty_range8){ty_float8_all(0), ty_float8_all(INFINITY)});
    /* It ends when every hole has been tried since the entries last moved. */
    for (int i = solid->body_count, left = solid->count - i; left > 0; left--) {
        ty_int32x8 ahead =
            lanes & (holes[i].low < holes[i].high) & (entry->distance < holes[i].high);
        ty_int32x8 inside = ahead & (holes[i].low <= entry->distance * (1 + TY_SIMPLE_COINCIDENT));
        entry->doubtful |= ahead & ty_faces_coincide(entry->distance, holes[i].low);
        if (ty_mask_bits(inside)) {
            entry->distance = ty_float8_pick(inside, holes[i].high, entry->distance);
            entry->leaf = ty_int32x8_pick(inside, ty_int32x8_all(i), entry->leaf);
            left = solid->count - solid->body_count;
        }
        i = i + 1 < solid->count ? i + 1 : solid->body_count;
    }
}

/* Where rays first enter a solid, if that is within their reach. */
TY_INLINE ty_simple_entry ty_simple_solid_enter(const ty_simple_solid *solid, const ty_ray8 *rays,
                                                ty_float8 reach)
{
    ty_range8 body = {ty_float8_all(0), ty_float8_all(INFINITY)};
    ty_simple_entry entry = {0};
    for (int i = 0; i < solid->body_count; i++) {
        body = ty_ray8_clip(rays, solid->leaves[i].convex, body);
        entry.leaf = ty_int32x8_pick(body.low > entry.distance, ty_int32x8_all(i), entry.leaf);
        entry.distance = body.low;
    }
    ty_int32x8 meets =
        (reach > 0) & (body.low <= ty_float8_min(body.high, reach)) & (body.high > 0);
    if (solid->count > solid->body_count && ty_mask_bits(meets)) {
        ty_simple_solid_pass_holes(solid, rays, meets, &entry);
        meets &= (entry.distance == body.low) |
                 (entry.distance * (1 + TY_SIMPLE_COINCIDENT) < body.high);
    }
    ty_int32x8 is_near = (reach > 0) & (entry.distance <= reach);
    entry.doubtful |= is_near & ty_faces_coincide(entry.distance, body.high);
    entry.distance = ty_float8_pick(meets & is_near, entry.distance, ty_float8_all(INFINITY));
    return entry;
}

#endif
