#include "render/shadow/section.h"

#include "geometry/roots.h"

static inline ty_vec3 from_centre(const ty_section *s, ty_vec3 point)
{
    return ty_sub(s->to_local ? ty_matrix_point(s->to_local, point) : point, s->outline.centre);
}

static inline ty_vec3 local_direction(const ty_section *s, ty_vec3 direction)
{
    return s->to_local ? ty_matrix_direction(s->to_local, direction) : direction;
}

/* Generous, so that a corner on the conic counts even if its edges just fail to cross there. */
static inline bool within_conic(const ty_section *s, const ty_mark *mark)
{
    if (!s->outline.curved)
        return true;
    const ty_quadric *q = &s->outline.quadric;
    ty_vec3 p = from_centre(s, mark->point);
    return ty_quadric_value(q, p) <=
           TY_ROUNDING * (ty_magnitude(q->square) * ty_dot(p, p) + fabs(q->constant));
}

static ty_halfspace to_world(const ty_matrix *to_local, ty_halfspace side)
{
    return (ty_halfspace){ty_matrix_normal(to_local, side.normal),
                          side.offset - ty_dot(side.normal, to_local->offset)};
}

/* Finds where a segment crosses the conic, working from its point nearest to the centre. */
static inline int cross_conic(const ty_section *s, const ty_mark *from, const ty_mark *to,
                              ty_mark found[2])
{
    ty_vec3 start = from_centre(s, from->point), end = from_centre(s, to->point);
    bool reverse = ty_dot(end, end) < ty_dot(start, start);
    ty_vec3 p = reverse ? end : start, d = ty_sub(reverse ? start : end, p);
    double shift = ty_clamp(-ty_dot(p, d) / ty_dot(d, d), 0, 1);
    p = ty_step(p, d, shift);
    const ty_quadric *q = &s->outline.quadric;
    ty_vec3 bend = ty_quadric_apply(q, d);
    double a = ty_dot(bend, d), b = ty_dot(bend, p) + 0.5 * ty_dot(q->linear, d);
    double c = ty_quadric_value(q, p), discriminant = b * b - a * c;
    if (!(discriminant > 0))
        return 0;
    ty_range roots = ty_quadratic_roots(a, b, c, discriminant);
    int count = 0;
    for (int i = 0; i < 2; i++) {
        double part = shift + (i ? roots.high : roots.low);
        if (part >= 0 && part <= 1)
            found[count++] =
                ty_mark_between(reverse ? to : from, reverse ? from : to, part, part - 1);
    }
    return count;
}

static inline void add_cut(ty_cuts *cuts, const ty_mark *mark)
{
    if (cuts && mark->weight > 0)
        TY_PUSH(cuts->arena, cuts->places) = mark->moment / mark->weight;
}

static inline void add_mark(ty_section *s, const ty_mark *mark, ty_cuts *cuts)
{
    ty_mark_widen(mark, &s->shaded);
    add_cut(cuts, mark);
}

static void add_conic_marks(ty_section *s, const ty_mark *from, const ty_mark *to, ty_cuts *cuts)
{
    ty_mark found[2];
    for (int i = cross_conic(s, from, to, found); i-- > 0;) {
        add_mark(s, &found[i], cuts);
        s->anchor = found[i];
    }
}

/* Shadow rays graze a quadric where it meets this plane. */
static ty_halfspace polar_plane(const ty_section *s, const ty_fan *fan)
{
    const ty_quadric *q = &s->outline.quadric;
    ty_vec3 pole = fan->parallel ? local_direction(s, fan->light) : from_centre(s, fan->light);
    double weight = fan->parallel ? 0 : 1;
    ty_vec3 normal = ty_step(ty_quadric_apply(q, pole), q->linear, weight / 2);
    ty_halfspace plane = {normal, ty_dot(normal, s->outline.centre) - ty_dot(q->linear, pole) / 2 -
                                      weight * q->constant};
    return s->to_local ? to_world(s->to_local, plane) : plane;
}

bool ty_section_make(ty_section *s, const ty_matrix *to_local, const ty_fan *fan, ty_cuts *cuts)
{
    ty_outline *outline = &s->outline;
    for (size_t i = 0; to_local && i < outline->side_count; i++)
        outline->sides[i] = to_world(to_local, outline->sides[i]);
    if (!ty_polygon_clip(&fan->polygon, outline->sides, outline->side_count, &s->polygon))
        return false;
    s->to_local = to_local;
    s->shaded = TY_NO_CHORD;
    s->anchor.weight = 0;
    const ty_mark *corners = s->polygon.corners;
    for (int i = 0, last = s->polygon.count - 1; i < s->polygon.count; last = i++) {
        if (within_conic(s, &corners[i]))
            add_mark(s, &corners[i], cuts);
        if (outline->curved)
            add_conic_marks(s, &corners[last], &corners[i], cuts);
    }
    if (outline->curved) {
        ty_halfspace polar = polar_plane(s, fan);
        ty_mark ends[2];
        if (ty_polygon_slice(&s->polygon, &polar, ends))
            add_conic_marks(s, &ends[0], &ends[1], cuts);
    }
    return s->shaded.low <= s->shaded.high;
}

/* Where one straight edge of `a` crosses the boundary of `b`. */
static void cross_edge(const ty_section *a, ty_mark ends[2], const ty_section *b, ty_cuts *cuts)
{
    for (size_t i = 0; i < b->outline.side_count; i++)
        if (!ty_segment_clip(ends, &b->outline.sides[i]))
            return;
    for (int i = 0; i < 2; i++)
        if (within_conic(a, &ends[i]) && within_conic(b, &ends[i]))
            add_cut(cuts, &ends[i]);
    ty_mark found[2];
    for (int i = b->outline.curved ? cross_conic(b, &ends[0], &ends[1], found) : 0; i-- > 0;)
        if (within_conic(a, &found[i]))
            add_cut(cuts, &found[i]);
}

static void cross_edges(const ty_section *a, const ty_section *b, ty_cuts *cuts)
{
    const ty_polygon *polygon = &a->polygon;
    for (unsigned edges = polygon->cut_edges; edges; edges &= edges - 1) {
        int i = __builtin_ctz(edges), next = i + 1 < polygon->count ? i + 1 : 0;
        cross_edge(a, (ty_mark[]){polygon->corners[i], polygon->corners[next]}, b, cuts);
    }
}

/* A conic on the shadow ray that passes u along the view direction from some origin, as
 * square s^2 + linear(u) s + constant(u), where s runs projectively towards the light. */
typedef struct conic {
    double square, linear[2], constant[3];
} conic;

static conic conic_about(const ty_section *s, const ty_fan *fan, ty_vec3 origin)
{
    const ty_quadric *q = &s->outline.quadric;
    ty_vec3 p = from_centre(s, origin), d = local_direction(s, fan->ray.direction);
    ty_vec3 way = local_direction(s, fan->parallel ? fan->light : ty_sub(fan->light, origin));
    ty_vec3 slope = ty_quadric_gradient(q, p), bend = ty_quadric_apply(q, way);
    double w = fan->parallel ? 0 : 1, value = ty_quadric_value(q, p);
    return (conic){ty_dot(bend, way) + w * (ty_dot(slope, way) + value),
                   {ty_dot(slope, way) + 2 * w * value, 2 * ty_dot(bend, d) + w * ty_dot(slope, d)},
                   {value, ty_dot(slope, d), ty_dot(ty_quadric_apply(q, d), d)}};
}

/* Two quadratics share a root where their resultant, here a quartic in u, is zero. */
static void cross_conics(const ty_section *a, const ty_section *b, const ty_fan *fan, ty_cuts *cuts)
{
    const ty_mark *origin = &a->anchor;
    conic f = conic_about(a, fan, origin->point), g = conic_about(b, fan, origin->point);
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
    for (int i = 0; i < count; i++)
        add_cut(cuts, &(ty_mark){.moment = origin->moment + roots[i], .weight = origin->weight});
}

void ty_section_cross(const ty_section *a, const ty_section *b, const ty_fan *fan, ty_cuts *cuts)
{
    if (a->shaded.low > b->shaded.high || b->shaded.low > a->shaded.high)
        return;
    cross_edges(a, b, cuts);
    if (a->outline.curved)
        cross_edges(b, a, cuts);
    if (a->anchor.weight > 0 && b->anchor.weight > 0) {
        bool a_is_smaller = a->shaded.high - a->shaded.low < b->shaded.high - b->shaded.low;
        cross_conics(a_is_smaller ? a : b, a_is_smaller ? b : a, fan, cuts);
    }
}
