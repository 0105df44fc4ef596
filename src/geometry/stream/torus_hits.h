/* Where a vector of rays first meets a torus that has a hole. As in roots.h, the turning points cut
 * the quartic into monotonic pieces, and Newton's method runs within one of them. */
#ifndef TY_GEOMETRY_STREAM_TORUS_HITS_H
#define TY_GEOMETRY_STREAM_TORUS_HITS_H

#include "geometry/roots.h"
#include "geometry/stream/chords.h"

/* t^4 + square t^2 + linear t + constant */
typedef struct ty_quartics {
    ty_doubles square, linear, constant;
} ty_quartics;

TY_INLINE ty_doubles ty_quartics_at(const ty_quartics *f, ty_doubles t)
{
    return ((t * t + f->square) * t + f->linear) * t + f->constant;
}

/* Stores them in rising order; one that is the only one comes three times. They are the roots of
 * t^3 + p t + q. Newton's method comes down on the largest from outside, and the others follow from
 * it. `size` is that of the roots of the quartic. */
TY_INLINE void ty_quartics_turns(const ty_quartics *f, double size, ty_longs lanes,
                                 ty_doubles turns[3])
{
    ty_doubles p = f->square / 2, q = ty_doubles_abs(f->linear) / 4;
    ty_doubles t = ty_doubles_sqrt(ty_doubles_max(-p, ty_doubles_all(0)) +
                                   ty_doubles_max(ty_doubles_sqrt(q * size), q / size));
    for (int i = 0; i < TY_MOST_NEWTON_STEPS && ty_longs_any(lanes); i++) {
        ty_doubles step = ((t * t + p) * t - q) / (3 * t * t + p);
        lanes &= step > 0;
        t -= ty_doubles_keep(lanes, step);
        lanes &= step > TY_LAST_STEP_OF_TURN * t;
    }
    ty_doubles room = -3 * t * t - 4 * p, root = ty_doubles_sqrt(room);
    ty_doubles far = ty_doubles_select(room > 0, (-t - root) / 2, t),
               middle = ty_doubles_select(room > 0, (root - t) / 2, t);
    ty_longs mirrored = f->linear > 0;
    turns[0] = ty_doubles_select(mirrored, -t, far);
    turns[1] = ty_doubles_select(mirrored, -middle, middle);
    turns[2] = ty_doubles_select(mirrored, -far, t);
}

/* The root within a bracket, at whose low end the quartics are `negative` or not. */
TY_INLINE ty_doubles ty_quartics_root(const ty_quartics *f, ty_range_lanes bracket,
                                      ty_longs negative, ty_longs lanes)
{
    ty_doubles t = (bracket.low + bracket.high) / 2, width = bracket.high - bracket.low;
    for (int i = 0; i < TY_MOST_NEWTON_STEPS && ty_longs_any(lanes); i++) {
        ty_doubles value = ty_quartics_at(f, t),
                   slope = (4 * t * t + 2 * f->square) * t + f->linear;
        bracket = ty_range_lanes_select((value < 0) ^ negative, (ty_range_lanes){bracket.low, t},
                                        (ty_range_lanes){t, bracket.high});
        ty_doubles next = t - value / slope;
        ty_longs is_last =
            ty_doubles_abs(next - t) <= TY_LAST_STEP * ty_doubles_min(width, ty_doubles_abs(t));
        next = ty_doubles_select(is_last | ((next > bracket.low) & (next < bracket.high)), next,
                                 (bracket.low + bracket.high) / 2);
        ty_longs goes_on = ~is_last & (next != t);
        t = ty_doubles_select(lanes, next, t);
        lanes &= goes_on;
    }
    return t;
}

/* The first change of sign within a range; INFINITY for none. */
TY_INLINE ty_doubles ty_quartics_first_root(const ty_quartics *f, double size,
                                            ty_range_lanes within)
{
    ty_longs lanes = within.low < within.high, found = {0};
    ty_longs negative = ty_quartics_at(f, within.low) < 0;
    ty_doubles ends[4] = {[3] = within.high};
    ty_quartics_turns(f, size, lanes, ends);
    ty_range_lanes bracket = {within.low, within.low};
    TY_UNROLLED
    for (int i = 0; i < 4; i++) {
        ty_doubles end = ty_doubles_min(ty_doubles_max(ends[i], within.low), within.high);
        bracket = ty_range_lanes_select(found, bracket, (ty_range_lanes){bracket.high, end});
        found |= lanes & ((ty_quartics_at(f, end) < 0) ^ negative);
    }
    return ty_doubles_select(found, ty_quartics_root(f, bracket, negative, found),
                             ty_doubles_all(INFINITY));
}

/* The first hits beyond the start of `along`, or INFINITY. Its end only spares work, and changes no
 * digit. The quartic has no cubic term, since each ray is measured from its closest approach. */
TY_INLINE ty_doubles ty_torus_hits(const ty_torus_data *t, const ty_ray_lanes *rays,
                                   ty_range_lanes along)
{
    double tube = TY_TORUS_CLEARANCE * t->minor, outer = t->major + tube;
    double ring = 4 * t->major * t->major;
    ty_doubles speed = ty_doubles_sqrt(ty_lanes_dot(rays->direction, rays->direction));
    ty_vec_lanes d = ty_lanes_scale(rays->direction, 1 / speed);
    ty_doubles shift = -ty_lanes_dot(rays->origin, d);
    ty_vec_lanes p = ty_lanes_step(rays->origin, d, shift);
    ty_doubles pp = ty_lanes_dot(p, p),
               half = ty_doubles_sqrt(ty_doubles_max(outer * outer - pp, ty_doubles_all(0)));
    ty_range_lanes within =
        ty_slab_chords((ty_range){-tube, tube}, p.y, d.y,
                       (ty_range_lanes){ty_doubles_max(along.low * speed - shift, -half), half});
    within.high =
        ty_doubles_select(within.low < along.high * speed - shift, within.high, within.low);
    if (!ty_longs_any(within.low < within.high))
        return ty_doubles_all(INFINITY);
    ty_doubles k = pp + (t->major * t->major - t->minor * t->minor);
    ty_quartics f = {2 * k - ring * (d.x * d.x + d.z * d.z), -2 * ring * (p.x * d.x + p.z * d.z),
                     k * k - ring * (p.x * p.x + p.z * p.z)};
    return (shift + ty_quartics_first_root(&f, outer, within)) / speed;
}

#endif
