#include "render/visibility/polygon.h"

/* One step of Sutherland-Hodgman clipping. It keeps a single run of corners, so that rounding
 * cannot add more than one. */
static void cut_off(const ty_polygon *polygon, const double *heights, unsigned outside,
                    ty_polygon *kept)
{
    int count = polygon->count;
    unsigned before_outside = outside << 1 | outside >> (count - 1);
    int first = __builtin_ctz(before_outside & ~outside), last = first ? first - 1 : count - 1;
    const ty_slice_vertex *corners = polygon->corners;
    kept->corners[0] =
        ty_slice_vertex_between(&corners[last], &corners[first], heights[last], heights[first]);
    unsigned cut_edges = polygon->cut_edges >> last & 1;
    int made = 1, next = first;
    for (; !(outside >> next & 1); next = next + 1 < count ? next + 1 : 0) {
        cut_edges |= (polygon->cut_edges >> next & 1) << made;
        kept->corners[made++] = corners[next];
        last = next;
    }
    kept->corners[made] =
        ty_slice_vertex_between(&corners[last], &corners[next], heights[last], heights[next]);
    kept->cut_edges = cut_edges | 1u << made;
    kept->count = made + 1;
}

/* Returns a bit for each corner that is outside. */
static inline unsigned measure(const ty_polygon *polygon, const ty_halfspace *side, double *heights)
{
    ty_halfspace plane = *side;
    unsigned outside = 0;
    for (int i = polygon->count - 1; i >= 0; i--) {
        heights[i] = ty_height_over(&plane, polygon->corners[i].point);
        outside = 2 * outside + (heights[i] > 0);
    }
    return outside;
}

void ty_polygon_copy(ty_polygon *copy, const ty_polygon *polygon)
{
    copy->count = polygon->count;
    copy->cut_edges = polygon->cut_edges;
    for (int i = 0; i < polygon->count; i++)
        copy->corners[i] = polygon->corners[i];
}

bool ty_polygon_clip(const ty_polygon *polygon, const ty_halfspace *sides, size_t count,
                     ty_polygon *kept)
{
    ty_polygon spare;
    for (const ty_halfspace *side = sides; side < sides + count; side++) {
        double heights[TY_POLYGON_CORNERS];
        unsigned outside = measure(polygon, side, heights);
        if (outside == (1u << polygon->count) - 1)
            return false;
        if (outside) {
            ty_polygon *next = polygon == kept ? &spare : kept;
            cut_off(polygon, heights, outside, next);
            polygon = next;
        }
    }
    if (polygon != kept)
        ty_polygon_copy(kept, polygon);
    return true;
}

void ty_polygon_split(const ty_polygon *polygon, const ty_halfspace *side, ty_polygon *inside,
                      ty_polygon *outside)
{
    double heights[TY_POLYGON_CORNERS];
    unsigned beyond = measure(polygon, side, heights), all = (1u << polygon->count) - 1;
    if (beyond == 0 || beyond == all) {
        ty_polygon_copy(beyond ? outside : inside, polygon);
        (beyond ? inside : outside)->count = 0;
        return;
    }
    cut_off(polygon, heights, beyond, inside);
    cut_off(polygon, heights, all & ~beyond, outside);
}

bool ty_polygon_slice(const ty_polygon *polygon, const ty_halfspace *plane, ty_slice_vertex ends[2])
{
    const ty_slice_vertex *last = &polygon->corners[polygon->count - 1];
    double before = ty_height_over(plane, last->point);
    int found = 0;
    for (const ty_slice_vertex *next = polygon->corners;
         found < 2 && next < polygon->corners + polygon->count; last = next++) {
        double height = ty_height_over(plane, next->point);
        if ((height > 0) != (before > 0))
            ends[found++] = ty_slice_vertex_between(last, next, before, height);
        before = height;
    }
    return found == 2;
}

bool ty_segment_clip(ty_slice_vertex ends[2], const ty_halfspace *sides, size_t count)
{
    for (const ty_halfspace *side = sides; side < sides + count; side++) {
        double a = ty_height_over(side, ends[0].point), b = ty_height_over(side, ends[1].point);
        if (a > 0 && b > 0)
            return false;
        if (a > 0 || b > 0)
            ends[b > 0] = ty_slice_vertex_between(&ends[0], &ends[1], a, b);
    }
    return true;
}
