#include "render/visibility/cross_section.h"

#include "geometry/roots.h"

static bool within_conic(const ty_cross_section *s, const ty_slice_vertex *vertex)
{
    if (!s->solid.outline.curved)
        return true;
    ty_quadric_sample sample;
    ty_quadric_solid_sample(&s->solid, vertex, &sample);
    return ty_quadric_sample_is_within(&sample);
}

static int cross_conic(const ty_cross_section *s, const ty_slice_vertex ends[2],
                       ty_slice_vertex found[2])
{
    ty_quadric_sample from, to;
    ty_quadric_solid_sample(&s->solid, &ends[0], &from);
    ty_quadric_solid_sample(&s->solid, &ends[1], &to);
    return ty_quadric_solid_cross(&s->solid, &from, &to, found);
}

static inline void keep(ty_slice_vertices *vertices, const ty_slice_vertex *vertex)
{
    if (vertices)
        TY_PUSH(vertices->arena, vertices->list) = *vertex;
}

static inline void add_vertex(ty_cross_section *s, const ty_slice_vertex *vertex,
                              ty_slice_vertices *vertices)
{
    ty_slice_vertex_widen(vertex, &s->shaded);
    keep(vertices, vertex);
}

static inline void add_conic_vertices(ty_cross_section *s, const ty_slice_vertex *found, int count,
                                      ty_slice_vertices *vertices)
{
    for (int i = 0; i < count; i++) {
        add_vertex(s, &found[i], vertices);
        s->anchor = found[i];
    }
}

static void trace_conic(ty_cross_section *s, const ty_epipolar_slice *slice,
                        ty_slice_vertices *vertices)
{
    const ty_quadric_solid *solid = &s->solid;
    int count = s->polygon.count;
    ty_quadric_sample corners[TY_POLYGON_CORNERS];
    ty_slice_vertex ends[2], found[2];
    for (int i = 0; i < count; i++) {
        ty_quadric_solid_sample(solid, &s->polygon.corners[i], &corners[i]);
        if (ty_quadric_sample_is_within(&corners[i]))
            add_vertex(s, corners[i].vertex, vertices);
    }
    for (int i = 0, last = count - 1; i < count; last = i++)
        add_conic_vertices(
            s, found, ty_quadric_solid_cross(solid, &corners[last], &corners[i], found), vertices);
    ty_halfspace polar = ty_quadric_solid_polar(solid, slice->light, slice->parallel ? 0 : 1);
    if (ty_polygon_slice(&s->polygon, &polar, ends))
        add_conic_vertices(s, found, cross_conic(s, ends, found), vertices);
}

bool ty_cross_section_make(ty_cross_section *s, const ty_epipolar_slice *slice,
                           ty_slice_vertices *vertices)
{
    const ty_outline *outline = &s->solid.outline;
    if (!ty_polygon_clip(&slice->polygon, outline->sides, outline->side_count, &s->polygon))
        return false;
    s->shaded = TY_NO_CHORD;
    s->anchor.weight = 0;
    if (outline->curved)
        trace_conic(s, slice, vertices);
    else
        for (int i = 0; i < s->polygon.count; i++)
            add_vertex(s, &s->polygon.corners[i], vertices);
    return s->shaded.low <= s->shaded.high;
}

/* Adds the points at which one straight edge of `a` crosses the boundary of `b`. */
static void cross_edge(const ty_cross_section *a, const ty_slice_vertex *from,
                       const ty_slice_vertex *to, const ty_cross_section *b,
                       ty_slice_vertices *vertices)
{
    ty_slice_vertex ends[] = {*from, *to}, found[2];
    if (!ty_segment_clip(ends, b->solid.outline.sides, b->solid.outline.side_count))
        return;
    for (int i = 0; i < 2; i++) {
        const ty_slice_vertex *given = i == 0 ? from : to;
        bool moved = ty_magnitude(ty_sub(ends[i].point, given->point)) > 0;
        if (moved && within_conic(a, &ends[i]) && within_conic(b, &ends[i]))
            keep(vertices, &ends[i]);
    }
    for (int i = b->solid.outline.curved ? cross_conic(b, ends, found) : 0; i-- > 0;)
        if (within_conic(a, &found[i]))
            keep(vertices, &found[i]);
}

static void cross_edges(const ty_cross_section *a, const ty_cross_section *b,
                        ty_slice_vertices *vertices)
{
    const ty_polygon *polygon = &a->polygon;
    for (unsigned edges = polygon->cut_edges; edges; edges &= edges - 1) {
        int i = __builtin_ctz(edges), next = i + 1 < polygon->count ? i + 1 : 0;
        cross_edge(a, &polygon->corners[i], &polygon->corners[next], b, vertices);
    }
}

/* A conic restricted to the shadow ray that passes at a distance u along the view direction from
 * some origin. It is square s^2 + linear(u) s + constant(u), where s is a projective coordinate
 * towards the light. */
typedef struct conic {
    double square, linear[2], constant[3];
} conic;

static conic conic_about(const ty_cross_section *s, const ty_epipolar_slice *slice, ty_vec3 origin)
{
    const ty_quadric *q = &s->solid.outline.quadric;
    ty_vec3 p = ty_quadric_solid_point(&s->solid, origin),
            d = ty_quadric_solid_direction(&s->solid, slice->ray.direction);
    ty_vec3 way = ty_quadric_solid_direction(
        &s->solid, slice->parallel ? slice->light : ty_sub(slice->light, origin));
    ty_vec3 slope = ty_quadric_gradient(q, p), bend = ty_quadric_apply(q, way);
    double w = slice->parallel ? 0 : 1, value = ty_quadric_value(q, p);
    return (conic){ty_dot(bend, way) + w * (ty_dot(slope, way) + value),
                   {ty_dot(slope, way) + 2 * w * value, 2 * ty_dot(bend, d) + w * ty_dot(slope, d)},
                   {value, ty_dot(slope, d), ty_dot(ty_quadric_apply(q, d), d)}};
}

/* Two quadratics share a root where their resultant, here a quartic in u, is zero. */
static void cross_conics(const ty_cross_section *a, const ty_cross_section *b,
                         const ty_epipolar_slice *slice, ty_slice_vertices *vertices)
{
    const ty_slice_vertex *origin = &a->anchor;
    conic f = conic_about(a, slice, origin->point), g = conic_about(b, slice, origin->point);
    double ab[2], ac[3], bc[4] = {0}, quartic[5] = {0}, roots[5];
    for (int i = 0; i < 3; i++)
        ac[i] = f.square * g.constant[i] - g.square * f.constant[i];
    for (int i = 0; i < 2; i++) {
        ab[i] = f.square * g.linear[i] - g.square * f.linear[i];
        for (int j = 0; j < 3; j++)
            bc[i + j] += f.linear[i] * g.constant[j] - g.linear[i] * f.constant[j];
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++) {
            if (j < 3)
                quartic[i + j] += ac[i] * ac[j];
            if (i < 2)
                quartic[i + j] -= ab[i] * bc[j];
        }
    ty_range both = ty_range_overlap(a->shaded, b->shaded);
    ty_range within = {both.low * origin->weight - origin->moment,
                       both.high * origin->weight - origin->moment};
    int count = ty_polynomial_roots(quartic, 4, within, roots);

    /* Two crossings on one shadow ray make a double root, with no change of sign. */
    roots[count] = -ab[0] / ab[1];
    count += roots[count] > within.low && roots[count] < within.high;
    ty_vec3 unknown = ty_vec(NAN, NAN, NAN);
    for (int i = 0; i < count; i++)
        keep(vertices, &(ty_slice_vertex){unknown, origin->moment + roots[i], origin->weight});
}

void ty_cross_section_cross(const ty_cross_section *a, const ty_cross_section *b,
                            const ty_epipolar_slice *slice, ty_slice_vertices *vertices)
{
    if (a->shaded.low > b->shaded.high || b->shaded.low > a->shaded.high)
        return;
    cross_edges(a, b, vertices);
    if (a->solid.outline.curved)
        cross_edges(b, a, vertices);
    if (a->anchor.weight > 0 && b->anchor.weight > 0) {
        bool a_is_smaller = a->shaded.high - a->shaded.low < b->shaded.high - b->shaded.low;
        cross_conics(a_is_smaller ? a : b, a_is_smaller ? b : a, slice, vertices);
    }
}
