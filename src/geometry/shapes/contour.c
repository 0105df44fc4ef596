#include "geometry/shapes/contour.h"

#include "base/monitor.h"

static void add_part(ty_arena *arena, ty_contour *contour, const ty_arc *curve, ty_range part)
{
    ty_arc arc = *curve;
    for (int i = 0; i < 2; i++)
        ty_polynomial_restrict(arc.terms[i], arc.degrees[i], part);
    arc.along = (ty_range){ty_lerp(curve->along.low, curve->along.high, part.low),
                           ty_lerp(curve->along.low, curve->along.high, part.high)};
    arc.ends[0] = ty_arc_at(curve, part.low);
    arc.ends[1] = ty_arc_at(curve, part.high);
    if (contour->arcs.count > 0) {
        ty_uv *last = &contour->arcs.items[contour->arcs.count - 1].ends[1];
        double gap = fabs(last->u - arc.ends[0].u) + fabs(last->v - arc.ends[0].v);
        if (gap <= TY_COINCIDENT *
                       (fabs(last->u) + fabs(last->v) + fabs(arc.ends[1].u) + fabs(arc.ends[1].v)))
            *last = arc.ends[0];
    }
    if (arc.ends[0].u != arc.ends[1].u || arc.ends[0].v != arc.ends[1].v)
        TY_PUSH(arena, contour->arcs) = arc;
}

void ty_contour_add(ty_arena *arena, ty_contour *contour, const ty_arc *curve)
{
    const double least = 1e-7;
    double turns[12];
    int count = 0;
    for (int i = 0; i < 2; i++) {
        double slope[6] = {0};
        ty_polynomial_derive(curve->terms[i], curve->degrees[i], slope);
        count += ty_polynomial_roots(slope, curve->degrees[i] - 1, (ty_range){least, 1 - least},
                                     turns + count);
    }
    for (ty_range part = {0, 0}; part.high < 1;) {
        part = (ty_range){part.high, 1};
        for (int i = 0; i < count; i++)
            part.high = turns[i] > part.low + least ? ty_min(turns[i], part.high) : part.high;
        add_part(arena, contour, curve, part);
    }
}

ty_uv ty_arc_slope(const ty_arc *arc, double t)
{
    double slopes[2] = {0, 0};
    for (int i = 0; i < 2; i++)
        for (int power = arc->degrees[i]; power > 0; power--)
            slopes[i] = slopes[i] * t + power * arc->terms[i][power];
    return (ty_uv){slopes[0], slopes[1]};
}

/* Where a coordinate has a value; or the nearer end. */
static double solve(const ty_arc *arc, int axis, double value)
{
    double terms[7] = {0}, roots[6];
    for (int i = 0; i <= arc->degrees[axis]; i++)
        terms[i] = arc->terms[axis][i] - (i == 0 ? value : 0);
    if (arc->degrees[axis] == 1)
        return ty_clamp(-terms[0] / terms[1], 0, 1);
    if (ty_polynomial_roots(terms, arc->degrees[axis], (ty_range){0, 1}, roots) > 0)
        return roots[0];
    return fabs(terms[0]) > fabs(ty_polynomial_at(terms, arc->degrees[axis], 1));
}

double ty_arc_find(const ty_arc *arc, ty_uv point)
{
    ty_uv size = {fabs(arc->ends[1].u - arc->ends[0].u), fabs(arc->ends[1].v - arc->ends[0].v)};
    double t = size.u > size.v ? solve(arc, 0, point.u) : solve(arc, 1, point.v);
    ty_uv slope = ty_arc_slope(arc, t);
    if ((fabs(slope.u) > fabs(slope.v)) == (size.u > size.v) || size.u * size.v == 0)
        return t;
    return size.u > size.v ? solve(arc, 1, point.v) : solve(arc, 0, point.u);
}

/* A curve may stand still at its end, and then has its direction just short of that. */
ty_uv ty_arc_normal(const ty_arc *arc, double t)
{
    ty_uv slope = ty_arc_slope(arc, ty_clamp(t, 1e-6, 1 - 1e-6));
    return (ty_uv){arc->turn * slope.v, -arc->turn * slope.u};
}

static bool passes_right(const ty_arc *arc, ty_uv point)
{
    const ty_uv *ends = arc->ends;
    if ((ends[0].v <= point.v) == (ends[1].v <= point.v) ||
        (ends[0].u <= point.u && ends[1].u <= point.u))
        return false;
    return (ends[0].u > point.u && ends[1].u > point.u) ||
           ty_arc_at(arc, solve(arc, 1, point.v)).u > point.u;
}

bool ty_contour_holds(const ty_contour *contour, ty_uv point)
{
    bool inside = false;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &contour->bvh, &(ty_ray){ty_vec(point.u, point.v, 0), ty_vec(1, 0, 0)},
                      0);
    for (uint32_t item; ty_bvh_walk_next(&walk, INFINITY, &item);)
        inside ^= passes_right(&contour->arcs.items[item], point);
    return inside;
}

static ty_box arc_box(const void *arcs, size_t item)
{
    const ty_uv *ends = ((const ty_arc *)arcs)[item].ends;
    ty_box box = ty_box_around(ty_vec(ends[0].u, ends[0].v, -1), ty_vec(ends[1].u, ends[1].v, 1));
    double slack =
        TY_COINCIDENT * (fabs(ends[0].u) + fabs(ends[0].v) + fabs(ends[1].u) + fabs(ends[1].v));
    ty_vec3 pad = ty_vec(slack, slack, 0);
    return (ty_box){ty_sub(box.low, pad), ty_add(box.high, pad)};
}

void ty_contour_finish(ty_arena *arena, ty_contour *contour)
{
    const double aside = 1e-6, along = 0.4142;
    contour->bvh =
        ty_bvh_build(arena, &(ty_bvh_source){contour->arcs.count, arc_box, contour->arcs.items, 1});
    for (size_t i = 0; i < contour->arcs.count; i++) {
        ty_arc *arc = &contour->arcs.items[i];
        ty_uv at = ty_arc_at(arc, along), slope = ty_arc_slope(arc, along);
        ty_check_cancel(arena->errors);
        arc->turn =
            ty_contour_holds(contour, (ty_uv){at.u + aside * slope.v, at.v - aside * slope.u}) ? -1
                                                                                               : 1;
    }
}
