/* The chords of planes, boxes, spheres and cones for a vector of rays. The formulas are those of
 * their files in shapes/. A ray that misses gets a chord without low <= high. */
#ifndef TY_GEOMETRY_STREAM_CHORDS_H
#define TY_GEOMETRY_STREAM_CHORDS_H

#include "geometry/shapes/analytic.h"
#include "geometry/stream/ray_lanes.h"

/* Where value + slope t <= 0. */
TY_INLINE ty_range_lanes ty_linear_chords(ty_doubles value, ty_doubles slope)
{
    ty_doubles far = ty_doubles_all(INFINITY);
    ty_doubles t =
        ty_doubles_select(slope == 0, ty_doubles_select(value <= 0, -far, far), -value / slope);
    ty_range_lanes onwards = {t, ty_doubles_select(t == far, -far, far)};
    return ty_range_lanes_select(slope > 0, (ty_range_lanes){-far, t}, onwards);
}

/* Narrows chords to where low <= place + rate t <= high. */
TY_INLINE ty_range_lanes ty_slab_chords(ty_range sides, ty_doubles place, ty_doubles rate,
                                        ty_range_lanes chords)
{
    ty_doubles slope = 1 / rate;
    ty_doubles first = (sides.low - place) * slope, second = (sides.high - place) * slope;
    return ty_range_lanes_overlap(ty_range_lanes_select(slope < 0, (ty_range_lanes){second, first},
                                                        (ty_range_lanes){first, second}),
                                  chords);
}

TY_INLINE ty_range_lanes ty_plane_chords(const ty_halfspace *plane, const ty_ray_lanes *rays)
{
    ty_vec_lanes normal = ty_lanes_of(plane->normal);
    return ty_linear_chords(ty_lanes_dot(normal, rays->origin) - plane->offset,
                            ty_lanes_dot(normal, rays->direction));
}

TY_INLINE ty_range_lanes ty_box_chords(const ty_box *box, const ty_ray_lanes *rays)
{
    const ty_vec_lanes *p = &rays->origin, *d = &rays->direction;
    ty_range_lanes chords = ty_range_lanes_all((ty_range){-INFINITY, INFINITY});
    chords = ty_slab_chords((ty_range){box->low.x, box->high.x}, p->x, d->x, chords);
    chords = ty_slab_chords((ty_range){box->low.y, box->high.y}, p->y, d->y, chords);
    return ty_slab_chords((ty_range){box->low.z, box->high.z}, p->z, d->z, chords);
}

TY_INLINE ty_range_lanes ty_sphere_chords(const ty_sphere_data *s, const ty_ray_lanes *rays)
{
    ty_vec_lanes from_centre = ty_lanes_from(rays->origin, s->centre);
    ty_doubles scale = 1 / ty_lanes_dot(rays->direction, rays->direction);
    ty_doubles middle = -ty_lanes_dot(from_centre, rays->direction) * scale;
    ty_vec_lanes closest = ty_lanes_step(from_centre, rays->direction, middle);
    ty_doubles room = s->radius * s->radius - ty_lanes_dot(closest, closest);
    ty_doubles half =
        ty_doubles_select(room > 0, ty_doubles_sqrt(room * scale), ty_doubles_all(-INFINITY));
    return (ty_range_lanes){middle - half, middle + half};
}

TY_INLINE ty_range_lanes ty_cone_chords(const ty_cone_data *c, const ty_ray_lanes *rays)
{
    ty_vec_lanes from_base = ty_lanes_from(rays->origin, c->base), axis = ty_lanes_of(c->axis);
    ty_doubles height = ty_lanes_dot(from_base, axis), climb = ty_lanes_dot(rays->direction, axis);
    ty_vec_lanes p = ty_lanes_step(from_base, axis, -height),
                 d = ty_lanes_step(rays->direction, axis, -climb);
    ty_doubles radius = c->radius + c->flare * height, growth = c->flare * climb;
    ty_vec_lanes reach = ty_lanes_step(ty_lanes_scale(d, radius), p, -growth);
    ty_doubles miss = ty_lanes_dot(ty_lanes_cross(p, d), axis);
    ty_doubles discriminant = ty_lanes_dot(reach, reach) - miss * miss;
    ty_doubles a = ty_lanes_dot(d, d) - growth * growth;
    ty_longs misses = (discriminant < 0) & (a >= 0);
    if (!ty_longs_any(~misses))
        return ty_range_lanes_all(TY_NO_CHORD);
    ty_doubles b = ty_lanes_dot(p, d) - growth * radius,
               constant = ty_lanes_dot(p, p) - radius * radius;
    ty_doubles root = ty_doubles_sqrt(ty_doubles_max(discriminant, ty_doubles_all(0)));
    ty_doubles q = -(b + ty_doubles_signed(root, b)), first = q / a;
    ty_doubles second = ty_doubles_select(q != 0, constant / q, first);
    ty_range_lanes wall = {ty_doubles_min(first, second), ty_doubles_max(first, second)};
    if (ty_longs_any(a <= 0)) {
        ty_range_lanes steep =
            ty_range_lanes_select(growth > 0, (ty_range_lanes){wall.high, ty_doubles_all(INFINITY)},
                                  (ty_range_lanes){ty_doubles_all(-INFINITY), wall.low});
        wall = ty_range_lanes_select(a < 0, steep, wall);
        wall = ty_range_lanes_select(a == 0, ty_linear_chords(constant, 2 * b), wall);
    }
    wall = ty_range_lanes_select(misses, ty_range_lanes_all(TY_NO_CHORD), wall);
    return ty_slab_chords((ty_range){0, c->length}, height, climb, wall);
}

#endif
