/* Meets one ray with the eight boxes of a node, for the kernels that search a BVH. */
#ifndef TY_GEOMETRY_BVH_RAY_H
#define TY_GEOMETRY_BVH_RAY_H

#include "geometry/bvh.h"
#include "geometry/tolerance.h"

/* Sets all but the end. Returns false for a ray that is not finite, which would meet even the
 * unused children. */
TY_INLINE bool ty_bvh_ray_aim(ty_bvh_ray *own, const ty_bvh *bvh, const ty_ray *ray, double start)
{
    typedef TY_VECTOR(double, 4) doubles;
    typedef TY_VECTOR(int64_t, 4) longs;
    ty_vec3 from = ty_sub(ray->origin, bvh->centre), way = ray->direction;
    double square = ty_dot(way, way), middle = square > 0 ? -ty_dot(from, way) / square : 0;
    doubles direction = {way.x, way.y, way.z, 1};
    doubles origin = (doubles){from.x, from.y, from.z} + direction * middle;
    doubles spare = (doubles)((longs)((doubles){0} + TY_ROUNDING * ty_magnitude(ray->origin)) |
                              ((longs)direction & INT64_MIN));
    ty_quad rates = __builtin_convertvector(direction, ty_quad);
    ty_int_quad backwards = (ty_int_quad)rates < 0, axes = {0, 1, 2};
    own->middle = middle;
    own->start = (float)(start - middle);
    own->slopes = 1 / rates;
    own->origins[0] = __builtin_convertvector(origin + spare, ty_quad);
    own->origins[1] = __builtin_convertvector(origin - spare, ty_quad);
    own->sides[0] = (axes + (backwards & 3)) * (int32_t)sizeof(ty_float8);
    own->sides[1] = (axes + (~backwards & 3)) * (int32_t)sizeof(ty_float8);
    ty_quad sizes = (ty_quad)((ty_int_quad)own->origins[0] & INT32_MAX);
    return (ty_quad_less(sizes, ty_quad_all(INFINITY)) & 7) == 7;
}

TY_INLINE void ty_bvh_ray_end_at(ty_bvh_ray *ray, double end)
{
    ray->end = (float)(end - ray->middle);
}

/* The near (0) or far (1) sides of a node's children. */
TY_INLINE const float *ty_bvh_sides(const ty_bvh_ray *ray, const ty_bvh_node *node, int axis,
                                    int side)
{
    return (const float *)((const char *)node + ray->sides[side][axis]);
}

/* Where the ray meets them. */
TY_INLINE ty_float8 ty_bvh_sides_met(const ty_bvh_ray *ray, const ty_bvh_node *node, int axis,
                                     int side)
{
    ty_float8 places = *(const ty_float8 *)ty_bvh_sides(ray, node, axis, side);
    return (places - ray->origins[side][axis]) * ray->slopes[axis];
}

/* Returns the children that the ray meets, and stores where it enters them. A NaN, of a ray in a
 * box's face, limits nothing. */
TY_INLINE ty_int32x8 ty_bvh_children_met(const ty_bvh_ray *ray, const ty_bvh_node *node,
                                         ty_float8 *entries)
{
#ifdef __AVX2__
    ty_float8 low = ty_float8_all(ray->start), high = ty_float8_all(ray->end);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        low = ty_float8_max(ty_bvh_sides_met(ray, node, i, 0), low);
        high = ty_float8_min(ty_bvh_sides_met(ray, node, i, 1), high);
    }
    *entries = low;
    return low <= high;
#else
    /* In narrower registers, GCC makes much better code of a loop than of vectors of eight. */
    ty_int32x8 met = {0};
    float *firsts = (float *)entries;
    int32_t *flags = (int32_t *)&met;
    TY_VECTORISE
    for (int lane = 0; lane < TY_LANES; lane++) {
        float low = ray->start, high = ray->end;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            float in = (ty_bvh_sides(ray, node, i, 0)[lane] - ray->origins[0][i]) * ray->slopes[i];
            float out = (ty_bvh_sides(ray, node, i, 1)[lane] - ray->origins[1][i]) * ray->slopes[i];
            low = in > low ? in : low;
            high = out < high ? out : high;
        }
        firsts[lane] = low;
        flags[lane] = -(low <= high);
    }
    return met;
#endif
}

/* The lane with about the least distance, of some. Floats above 0 are in the order of their bits,
 * the lowest of which make room for the lane's number. */
TY_INLINE int ty_bvh_nearest_child(ty_float8 distances, ty_int32x8 lanes)
{
    ty_int32x8 keys = (((ty_int32x8)distances | ~lanes) & (INT32_MAX - (TY_LANES - 1))) |
                      (ty_int32x8){0, 1, 2, 3, 4, 5, 6, 7};
    return ty_int32x8_least(keys) & (TY_LANES - 1);
}

#endif
