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

/* The size of the terms of a quadric's value at a point, to which its error is relative. */
static inline double terms_at(const ty_quadric *q, ty_vec3 p)
{
    return ty_magnitude(q->square) * ty_dot(p, p) + fabs(q->constant);
}

/* A mark as the quadric sees it. */
typedef struct reading {
    const ty_mark *mark;
    ty_vec3 point, slope; /* From the centre; half the gradient. */
    double value;
} reading;

static inline void read_at(const ty_section *s, const ty_mark *mark, reading *r)
{
    const ty_quadric *q = &s->outline.quadric;
    ty_vec3 p = from_centre(s, mark->point), bend = ty_quadric_apply(q, p);
    *r = (reading){mark, p, ty_step(bend, q->linear, 0.5),
                   ty_dot(ty_add(bend, q->linear), p) + q->constant};
}

/* Generous, so that a corner on the conic counts even if its edges just fail to cross there. */
static inline bool is_within(const ty_section *s, const reading *r)
{
    return r->value <= TY_ROUNDING * terms_at(&s->outline.quadric, r->point);
}

static bool within_conic(const ty_section *s, const ty_mark *mark)
{
    if (!s->outline.curved)
        return true;
    reading r;
    read_at(s, mark, &r);
    return is_within(s, &r);
}

static ty_halfspace to_world(const ty_matrix *to_local, ty_halfspace side)
{
    return (ty_halfspace){ty_matrix_normal(to_local, side.normal),
                          side.offset - ty_dot(side.normal, to_local->offset)};
}

/* False if a segment stays on one side of the conic, with no turning point between its ends. */
static inline bool may_cross(const reading *from, const reading *to)
{
    ty_vec3 d = ty_sub(to->point, from->point);
    double sign = from->value;
    return sign * to->value <= 0 ||
           (sign * ty_dot(from->slope, d) < 0 && sign * ty_dot(to->slope, d) > 0);
}

/* Finds where a segment crosses the conic, working from its point nearest to the centre. */
static int cross_conic(const ty_section *s, const reading *from, const reading *to,
                       ty_mark found[2])
{
    bool reverse = ty_dot(to->point, to->point) < ty_dot(from->point, from->point);
    const reading *near = reverse ? to : from, *far = reverse ? from : to;
    ty_vec3 p = near->point, d = ty_sub(far->point, p);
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
            found[count++] = ty_mark_lerp(near->mark, far->mark, part);
    }
    return count;
}

static int cross_segment(const ty_section *s, const ty_mark ends[2], ty_mark found[2])
{
    reading from, to;
    read_at(s, &ends[0], &from);
    read_at(s, &ends[1], &to);
    return may_cross(&from, &to) ? cross_conic(s, &from, &to, found) : 0;
}

static inline void keep(ty_marks *marks, const ty_mark *mark)
{
    if (marks && mark->weight > 0)
        TY_PUSH(marks->arena, marks->list) = *mark;
}

static inline void add_mark(ty_section *s, const ty_mark *mark, ty_marks *marks)
{
    ty_mark_widen(mark, &s->shaded);
    keep(marks, mark);
}

static inline void add_conic_marks(ty_section *s, const ty_mark *found, int count, ty_marks *marks)
{
    for (int i = 0; i < count; i++) {
        add_mark(s, &found[i], marks);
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

static void trace_conic(ty_section *s, const ty_fan *fan, ty_marks *marks)
{
    int count = s->polygon.count;
    reading corners[TY_POLYGON_CORNERS];
    ty_mark ends[2], found[2];
    for (int i = 0; i < count; i++) {
        read_at(s, &s->polygon.corners[i], &corners[i]);
        if (is_within(s, &corners[i]))
            add_mark(s, corners[i].mark, marks);
    }
    for (int i = 0, last = count - 1; i < count; last = i++)
        if (may_cross(&corners[last], &corners[i]))
            add_conic_marks(s, found, cross_conic(s, &corners[last], &corners[i], found), marks);
    ty_halfspace polar = polar_plane(s, fan);
    if (ty_polygon_slice(&s->polygon, &polar, ends))
        add_conic_marks(s, found, cross_segment(s, ends, found), marks);
}

bool ty_section_make(ty_section *s, const ty_matrix *to_local, const ty_fan *fan, ty_marks *marks)
{
    ty_outline *outline = &s->outline;
    for (size_t i = 0; to_local && i < outline->side_count; i++)
        outline->sides[i] = to_world(to_local, outline->sides[i]);
    if (!ty_polygon_clip(&fan->polygon, outline->sides, outline->side_count, &s->polygon))
        return false;
    s->to_local = to_local;
    s->stretch = to_local ? ty_magnitude(to_local->row[0]) + ty_magnitude(to_local->row[1]) +
                                ty_magnitude(to_local->row[2])
                          : 1;
    s->reach = ty_magnitude(fan->ray.origin) + ty_range_peak(fan->along);
    s->shaded = TY_NO_CHORD;
    s->anchor.weight = 0;
    if (outline->curved)
        trace_conic(s, fan, marks);
    else
        for (int i = 0; i < s->polygon.count; i++)
            add_mark(s, &s->polygon.corners[i], marks);
    return s->shaded.low <= s->shaded.high;
}

bool ty_section_puts(const ty_section *s, ty_vec3 point, bool inside)
{
    double slack = inside ? -TY_NEGLIGIBLE : TY_NEGLIGIBLE, height = -INFINITY;
    double blur = s->stretch * (ty_magnitude(point) + s->reach);
    for (size_t i = 0; i < s->outline.side_count; i++)
        height = ty_max(ty_height_over(&s->outline.sides[i], point), height);
    if (height > slack * blur || !s->outline.curved)
        return (height > slack * blur) != inside;
    reading r;
    read_at(s, &(ty_mark){.point = point}, &r);
    double error = terms_at(&s->outline.quadric, r.point) + ty_magnitude(r.slope) * blur;
    return (r.value > slack * error) != inside;
}

/* Where one straight edge of `a` crosses the boundary of `b`. */
static void cross_edge(const ty_section *a, const ty_mark *from, const ty_mark *to,
                       const ty_section *b, ty_marks *marks)
{
    ty_mark ends[] = {*from, *to}, found[2];
    for (size_t i = 0; i < b->outline.side_count; i++)
        if (!ty_segment_clip(ends, &b->outline.sides[i]))
            return;
    for (int i = 0; i < 2; i++) {
        const ty_mark *given = i == 0 ? from : to;
        bool moved = ty_magnitude(ty_sub(ends[i].point, given->point)) > 0;
        if (moved && within_conic(a, &ends[i]) && within_conic(b, &ends[i]))
            keep(marks, &ends[i]);
    }
    for (int i = b->outline.curved ? cross_segment(b, ends, found) : 0; i-- > 0;)
        if (within_conic(a, &found[i]))
            keep(marks, &found[i]);
}

static void cross_edges(const ty_section *a, const ty_section *b, ty_marks *marks)
{
    const ty_polygon *polygon = &a->polygon;
    for (unsigned edges = polygon->cut_edges; edges; edges &= edges - 1) {
        int i = __builtin_ctz(edges), next = i + 1 < polygon->count ? i + 1 : 0;
        cross_edge(a, &polygon->corners[i], &polygon->corners[next], b, marks);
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
static void cross_conics(const ty_section *a, const ty_section *b, const ty_fan *fan,
                         ty_marks *marks)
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
    ty_vec3 unknown = ty_vec(NAN, NAN, NAN);
    for (int i = 0; i < count; i++)
        keep(marks, &(ty_mark){unknown, origin->moment + roots[i], origin->weight});
}

void ty_section_cross(const ty_section *a, const ty_section *b, const ty_fan *fan, ty_marks *marks)
{
    if (a->shaded.low > b->shaded.high || b->shaded.low > a->shaded.high)
        return;
    cross_edges(a, b, marks);
    if (a->outline.curved)
        cross_edges(b, a, marks);
    if (a->anchor.weight > 0 && b->anchor.weight > 0) {
        bool a_is_smaller = a->shaded.high - a->shaded.low < b->shaded.high - b->shaded.low;
        cross_conics(a_is_smaller ? a : b, a_is_smaller ? b : a, fan, marks);
    }
}
