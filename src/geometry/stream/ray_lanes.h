/* Rays in double precision, one in each lane of a vector. */
#ifndef TY_GEOMETRY_STREAM_RAY_LANES_H
#define TY_GEOMETRY_STREAM_RAY_LANES_H

#include "base/lanes.h"
#include "base/transform.h"

typedef struct ty_vec_lanes {
    ty_doubles x, y, z;
} ty_vec_lanes;

TY_INLINE ty_vec_lanes ty_lanes_of(ty_vec3 a)
{
    return (ty_vec_lanes){ty_doubles_all(a.x), ty_doubles_all(a.y), ty_doubles_all(a.z)};
}

TY_INLINE ty_vec_lanes ty_lanes_from(ty_vec_lanes a, ty_vec3 origin)
{
    return (ty_vec_lanes){a.x - origin.x, a.y - origin.y, a.z - origin.z};
}

TY_INLINE ty_vec_lanes ty_lanes_scale(ty_vec_lanes a, ty_doubles k)
{
    return (ty_vec_lanes){a.x * k, a.y * k, a.z * k};
}

/* a + k b */
TY_INLINE ty_vec_lanes ty_lanes_step(ty_vec_lanes a, ty_vec_lanes b, ty_doubles k)
{
    return (ty_vec_lanes){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}

TY_INLINE ty_doubles ty_lanes_dot(ty_vec_lanes a, ty_vec_lanes b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TY_INLINE ty_vec_lanes ty_lanes_cross(ty_vec_lanes a, ty_vec_lanes b)
{
    return (ty_vec_lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

TY_INLINE ty_doubles ty_lanes_magnitude(ty_vec_lanes a)
{
    return ty_doubles_max(ty_doubles_abs(a.x),
                          ty_doubles_max(ty_doubles_abs(a.y), ty_doubles_abs(a.z)));
}

TY_INLINE ty_vec_lanes ty_lanes_turn(const ty_matrix *m, ty_vec_lanes a)
{
    return (ty_vec_lanes){ty_lanes_dot(ty_lanes_of(m->row[0]), a),
                          ty_lanes_dot(ty_lanes_of(m->row[1]), a),
                          ty_lanes_dot(ty_lanes_of(m->row[2]), a)};
}

typedef struct ty_ray_lanes {
    ty_vec_lanes origin, direction;
} ty_ray_lanes;

TY_INLINE ty_ray_lanes ty_ray_lanes_move(const ty_matrix *m, const ty_ray_lanes *rays)
{
    return (ty_ray_lanes){ty_lanes_from(ty_lanes_turn(m, rays->origin), ty_negate(m->offset)),
                          ty_lanes_turn(m, rays->direction)};
}

typedef struct ty_range_lanes {
    ty_doubles low, high;
} ty_range_lanes;

TY_INLINE ty_range_lanes ty_range_lanes_all(ty_range range)
{
    return (ty_range_lanes){ty_doubles_all(range.low), ty_doubles_all(range.high)};
}

TY_INLINE ty_range_lanes ty_range_lanes_select(ty_longs mask, ty_range_lanes a, ty_range_lanes b)
{
    return (ty_range_lanes){ty_doubles_select(mask, a.low, b.low),
                            ty_doubles_select(mask, a.high, b.high)};
}

/* A NaN in `a` limits nothing. */
TY_INLINE ty_range_lanes ty_range_lanes_overlap(ty_range_lanes a, ty_range_lanes b)
{
    return (ty_range_lanes){ty_doubles_max(a.low, b.low), ty_doubles_min(a.high, b.high)};
}

#endif
