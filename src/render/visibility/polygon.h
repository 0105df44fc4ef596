/* Convex polygons in an epipolar slice, and their clipping by planes. */
#ifndef TY_RENDER_VISIBILITY_POLYGON_H
#define TY_RENDER_VISIBILITY_POLYGON_H

#include "geometry/primitive.h"

/* A point of the slice. It lies on the shadow ray from the distance `moment / weight` along the
 * view ray. These homogeneous coordinates vary linearly across the slice, and the weight falls
 * nearly to zero at a point light. */
typedef struct ty_slice_vertex {
    ty_vec3 point;
    double moment, weight;
} ty_slice_vertex;

/* Each half-space adds one corner at most. The caller must ensure that there is room. */
enum { TY_POLYGON_CORNERS = 14 };

/* A convex part of the slice. */
typedef struct ty_polygon {
    ty_slice_vertex corners[TY_POLYGON_CORNERS];
    int count;
    unsigned cut_edges; /* Bit i is set if a clip made the edge that starts at corner i. */
} ty_polygon;

static inline ty_slice_vertex ty_slice_vertex_lerp(const ty_slice_vertex *a,
                                                   const ty_slice_vertex *b, double part)
{
    return (ty_slice_vertex){ty_step(a->point, ty_sub(b->point, a->point), part),
                             ty_lerp(a->moment, b->moment, part),
                             ty_lerp(a->weight, b->weight, part)};
}

/* The point at which the edge between two vertices, at heights of opposite sign, has height zero.
 * It is measured from the nearer vertex, since the other may be as far away as the sun. */
static inline ty_slice_vertex ty_slice_vertex_between(const ty_slice_vertex *a,
                                                      const ty_slice_vertex *b, double height_a,
                                                      double height_b)
{
    bool swap = fabs(height_b) < fabs(height_a);
    double part = (swap ? -height_b : height_a) / (height_a - height_b);
    return ty_slice_vertex_lerp(swap ? b : a, swap ? a : b, part);
}

static inline double ty_slice_vertex_distance(const ty_slice_vertex *vertex)
{
    return vertex->moment / vertex->weight;
}

/* Widens a range of the view ray to hold a vertex's shadow. */
static inline void ty_slice_vertex_widen(const ty_slice_vertex *vertex, ty_range *range)
{
    double distance = ty_slice_vertex_distance(vertex);
    *range = (ty_range){ty_min(distance, range->low), ty_max(distance, range->high)};
}

static inline double ty_height_over(const ty_halfspace *side, ty_vec3 point)
{
    return ty_dot(side->normal, point) - side->offset;
}

/* Keeps the part of a polygon that is within all the half-spaces. Returns false if there is none.
 */
bool ty_polygon_clip(const ty_polygon *polygon, const ty_halfspace *sides, size_t count,
                     ty_polygon *kept);

/* Splits a polygon by a half-space. An empty part has no corners. */
void ty_polygon_split(const ty_polygon *polygon, const ty_halfspace *side, ty_polygon *inside,
                      ty_polygon *outside);

void ty_polygon_copy(ty_polygon *copy, const ty_polygon *polygon);

/* Finds the segment in which a plane meets a polygon, if it does. */
bool ty_polygon_slice(const ty_polygon *polygon, const ty_halfspace *plane,
                      ty_slice_vertex ends[2]);

/* Shortens a segment to its part within the half-spaces. Returns false if there is none. */
bool ty_segment_clip(ty_slice_vertex ends[2], const ty_halfspace *sides, size_t count);

#endif
