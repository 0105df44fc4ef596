#include "render/visibility/quadric_solid.h"

#include "geometry/roots.h"

static ty_halfspace to_world(const ty_matrix *to_local, ty_halfspace side)
{
    return (ty_halfspace){ty_matrix_normal(to_local, side.normal),
                          side.offset - ty_dot(side.normal, to_local->offset)};
}

static void place(ty_quadric_solid *solid, const ty_matrix *to_local)
{
    solid->to_local = to_local;
    for (size_t i = 0; to_local && i < solid->outline.side_count; i++)
        solid->outline.sides[i] = to_world(to_local, solid->outline.sides[i]);
}

bool ty_quadric_solid_of(const ty_solid *leaf, ty_quadric_solid *solid)
{
    if (!ty_solid_outline(leaf, &solid->outline))
        return false;
    place(solid, leaf->to_local);
    return true;
}

void ty_quadric_solid_of_box(const ty_box *box, const ty_matrix *to_local, ty_quadric_solid *solid)
{
    solid->outline.curved = false;
    ty_box_outline(box, &solid->outline);
    place(solid, to_local);
}

void ty_quadric_solid_sample(const ty_quadric_solid *solid, const ty_slice_vertex *vertex,
                             ty_quadric_sample *sample)
{
    const ty_quadric *q = &solid->outline.quadric;
    ty_vec3 p = ty_quadric_solid_point(solid, vertex->point), bend = ty_quadric_apply(q, p);
    *sample = (ty_quadric_sample){vertex, p, ty_step(bend, q->linear, 0.5),
                                  ty_dot(ty_add(bend, q->linear), p) + q->constant,
                                  ty_magnitude(q->square) * ty_dot(p, p) + fabs(q->constant)};
}

/* False if a segment stays on one side of the quadric, with no turning point between its ends. */
static bool may_cross(const ty_quadric_sample *from, const ty_quadric_sample *to)
{
    ty_vec3 d = ty_sub(to->point, from->point);
    double sign = from->value;
    return sign * to->value <= 0 ||
           (sign * ty_dot(from->slope, d) < 0 && sign * ty_dot(to->slope, d) > 0);
}

/* The roots are measured from the segment's point nearest to the centre, where rounding is
 * least. */
int ty_quadric_solid_cross(const ty_quadric_solid *solid, const ty_quadric_sample *from,
                           const ty_quadric_sample *to, ty_slice_vertex found[2])
{
    if (!may_cross(from, to))
        return 0;
    const ty_quadric_sample *near = to->terms < from->terms ? to : from,
                            *far = near == to ? from : to;
    ty_vec3 p = near->point, d = ty_sub(far->point, p);
    double shift = ty_clamp(-ty_dot(p, d) / ty_dot(d, d), 0, 1);
    p = ty_step(p, d, shift);
    const ty_quadric *q = &solid->outline.quadric;
    ty_vec3 bend = ty_quadric_apply(q, d);
    double a = ty_dot(bend, d), b = ty_dot(bend, p) + 0.5 * ty_dot(q->linear, d);
    double c = ty_quadric_value(q, p), discriminant = b * b - a * c;
    if (!(discriminant > 0))
        return 0;
    ty_range roots = ty_quadratic_roots(a, b, c, discriminant);
    int count = 0;
    for (int i = 0; i < 2; i++) {
        double part = shift + ((i == 0) == (near == from) ? roots.low : roots.high);
        if (part >= 0 && part <= 1)
            found[count++] = ty_slice_vertex_lerp(near->vertex, far->vertex, part);
    }
    return count;
}

bool ty_quadric_solid_trim(const ty_quadric_solid *solid, const ty_quadric_sample *from,
                           const ty_quadric_sample *to, ty_slice_vertex ends[2])
{
    bool starts_within = ty_quadric_sample_is_within(from),
         ends_within = ty_quadric_sample_is_within(to);
    if (starts_within && ends_within)
        return true;
    ty_slice_vertex found[2];
    int count = ty_quadric_solid_cross(solid, from, to, found);
    if (count > 0 && !starts_within)
        ends[0] = found[0];
    if (count > 0 && !ends_within)
        ends[1] = found[count - 1];
    return count > 0;
}

bool ty_quadric_solid_clip(const ty_quadric_solid *solid, ty_slice_vertex ends[2])
{
    if (!ty_segment_clip(ends, solid->outline.sides, solid->outline.side_count))
        return false;
    ty_quadric_sample from, to;
    ty_quadric_solid_sample(solid, &ends[0], &from);
    ty_quadric_solid_sample(solid, &ends[1], &to);
    return ty_quadric_solid_trim(solid, &from, &to, ends);
}

ty_halfspace ty_quadric_solid_polar(const ty_quadric_solid *solid, ty_vec3 pole, double weight)
{
    const ty_quadric *q = &solid->outline.quadric;
    pole =
        weight > 0 ? ty_quadric_solid_point(solid, pole) : ty_quadric_solid_direction(solid, pole);
    ty_vec3 normal = ty_step(ty_quadric_apply(q, pole), q->linear, weight / 2);
    ty_halfspace plane = {normal, ty_dot(normal, solid->outline.centre) -
                                      ty_dot(q->linear, pole) / 2 - weight * q->constant};
    return solid->to_local ? to_world(solid->to_local, plane) : plane;
}

bool ty_quadric_solid_classifies(const ty_quadric_solid *solid, ty_vec3 point, double size,
                                 bool inside)
{
    const ty_matrix *m = solid->to_local;
    double slack = inside ? -TY_NEGLIGIBLE : TY_NEGLIGIBLE, height = -INFINITY;
    if (m)
        size *= ty_magnitude(m->row[0]) + ty_magnitude(m->row[1]) + ty_magnitude(m->row[2]);
    for (size_t i = 0; i < solid->outline.side_count; i++)
        height = ty_max(ty_height_over(&solid->outline.sides[i], point), height);
    if (height > slack * size || !solid->outline.curved)
        return (height > slack * size) != inside;
    ty_quadric_sample r;
    ty_quadric_solid_sample(solid, &(ty_slice_vertex){.point = point}, &r);
    return (r.value > slack * (r.terms + ty_magnitude(r.slope) * size)) != inside;
}
