/* Clips up to eight rays at once against convex bodies.
 *
 * `count` is a compile-time constant at each call, so the same code serves a whole panel and a
 * single point. */
#ifndef TY_MEDIUM_RAY_INTERVAL_H
#define TY_MEDIUM_RAY_INTERVAL_H

#include "medium/convex_bound.h"
#include "medium/quadrature.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here. */
#define TY_EACH_RAY(i, count) \
    TY_VECTORISE              \
    for (int i = 0; i < (count); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct ty_rays {
    ty_nodes origin, direction;
} ty_rays;

/* One interval on each ray. An empty one has exit <= enter. */
typedef struct ty_ray_intervals {
    double enter[TY_LANES], exit[TY_LANES];
} ty_ray_intervals;

TY_INLINE void ty_ray_intervals_clip_side(ty_ray_intervals *restrict intervals,
                                          const ty_rays *restrict rays,
                                          const ty_halfspace *restrict side, int count)
{
    const ty_nodes *o = &rays->origin, *d = &rays->direction;
    TY_EACH_RAY (i, count) {
        double distance = side->offset - TY_DOT(side->normal, o->x[i], o->y[i], o->z[i]);
        double rate = TY_DOT(side->normal, d->x[i], d->y[i], d->z[i]);
        double crossing = distance / (rate == 0 ? 1e-200 : rate);
        intervals->enter[i] = ty_max(rate < 0 ? crossing : 0, intervals->enter[i]);
        intervals->exit[i] = ty_min(rate < 0 || (rate == 0 && distance == 0) ? INFINITY : crossing,
                                    intervals->exit[i]);
    }
}

/* Clip against the half-spaces first: what they leave selects one half of a double cone. */
TY_INLINE void ty_ray_intervals_clip_quadric(ty_ray_intervals *restrict intervals,
                                             const ty_rays *restrict rays,
                                             const ty_quadric_form *restrict quadric, int count)
{
    const ty_vec3 *row = quadric->square.row, *linear = &quadric->square.offset;
    TY_EACH_RAY (i, count) {
        double x = rays->origin.x[i] - quadric->centre.x, dx = rays->direction.x[i];
        double y = rays->origin.y[i] - quadric->centre.y, dy = rays->direction.y[i];
        double z = rays->origin.z[i] - quadric->centre.z, dz = rays->direction.z[i];
        double gx = TY_DOT(row[0], x, y, z) + linear->x;
        double gy = TY_DOT(row[1], x, y, z) + linear->y;
        double gz = TY_DOT(row[2], x, y, z) + linear->z;

        /* The ray is inside where a t^2 + 2 b t + c < 0. */
        double a = dx * TY_DOT(row[0], dx, dy, dz) + dy * TY_DOT(row[1], dx, dy, dz) +
                   dz * TY_DOT(row[2], dx, dy, dz);
        double b = gx * dx + gy * dy + gz * dz;
        double c = gx * x + gy * y + gz * z + TY_DOT(*linear, x, y, z) + quadric->constant;
        a = a == 0 ? 1e-100 : a;
        double discriminant = b * b - a * c;
        double q = -b - copysign(sqrt(ty_max(discriminant, 0)), b);
        double first = ty_min(c / q, q / a), second = ty_max(c / q, q / a);

        double enter = intervals->enter[i], exit = intervals->exit[i];
        bool before = first - enter > exit - second;
        double low = a > 0 ? first : before ? enter : second;
        double high = a > 0 ? second : before ? first : exit;
        intervals->enter[i] = discriminant > 0 ? ty_max(low, enter) : enter;
        intervals->exit[i] = discriminant > 0 ? ty_min(high, exit) : a > 0 ? enter : exit;
    }
}

/* Shortens the intervals, which must start at 0 or later, to their parts inside the body. */
TY_INLINE void ty_ray_intervals_clip(ty_ray_intervals *intervals, const ty_rays *rays,
                                     const ty_convex *body, int count)
{
    for (size_t i = 0; i < body->side_count; i++)
        ty_ray_intervals_clip_side(intervals, rays, &body->sides[i], count);
    for (size_t i = 0; i < body->quadric_count; i++)
        ty_ray_intervals_clip_quadric(intervals, rays, &body->quadrics[i], count);
}

/* The same for one ray. */
static inline ty_range ty_convex_clip(const ty_convex *body, const ty_ray *ray, ty_range along)
{
    ty_rays rays;
    ty_ray_intervals intervals;
    ty_nodes_set(&rays.origin, 0, ray->origin);
    ty_nodes_set(&rays.direction, 0, ray->direction);
    intervals.enter[0] = along.low;
    intervals.exit[0] = along.high;
    ty_ray_intervals_clip(&intervals, &rays, body, 1);
    return (ty_range){intervals.enter[0], intervals.exit[0]};
}

#endif
