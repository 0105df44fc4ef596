/* The parts of a world that a vector of rays meets at once: an analytic primitive, or an
 * intersection or a merge of a few convex ones. */
#ifndef TY_GEOMETRY_STREAM_ANALYTIC_PART_H
#define TY_GEOMETRY_STREAM_ANALYTIC_PART_H

#include "base/simd.h"
#include "geometry/solid.h"
#include "geometry/stream/ray_lanes.h"

#define ty_analytic_part_of TY_KERNEL(ty_analytic_part_of)
#define ty_analytic_part_hits TY_KERNEL(ty_analytic_part_hits)

enum { TY_MOST_ANALYTIC_LEAVES = 16 };

typedef struct ty_analytic_part {
    ty_solid_kind kind;
    int count;
    const ty_solid *leaves[TY_MOST_ANALYTIC_LEAVES];
} ty_analytic_part;

/* Returns false if the part is of no such kind. */
bool ty_analytic_part_of(const ty_solid *solid, ty_analytic_part *part);

typedef struct ty_hit_lanes {
    ty_doubles distance;
    ty_longs face; /* Twice the leaf's number, plus the hit's element. */
    unsigned met;  /* A bit for each lane that has a hit. */

    /* And for each in which faces of two leaves coincide, so that crossings.h must decide. */
    unsigned doubtful;
} ty_hit_lanes;

/* The nearest hits, whatever the leaves' flags. No lane affects another. */
ty_hit_lanes ty_analytic_part_hits(const ty_analytic_part *part, const ty_ray_lanes *rays,
                                   const ty_range_lanes *along);

#endif
