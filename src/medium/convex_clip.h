/* Clips eight rays at once against a convex body. Their origins are placed in double precision, and
 * all else is single. */
#ifndef TY_MEDIUM_CONVEX_CLIP_H
#define TY_MEDIUM_CONVEX_CLIP_H

#include "medium/convex_bound.h"
#include "medium/quadrature.h"

/* An interval along each ray. An empty one does not have low < high. */
typedef struct ty_range8 {
    ty_float8 low, high;
} ty_range8;

TY_INLINE ty_range8 ty_range8_overlap(ty_range8 a, ty_range8 b)
{
    return (ty_range8){ty_float8_max(b.low, a.low), ty_float8_min(b.high, a.high)};
}

/* Where rays are between two sides that lie these distances ahead along an axis. */
TY_INLINE ty_range8 ty_range8_between(ty_float8 low, ty_float8 high, ty_float8 inverse)
{
    ty_float8 first = low * inverse, second = high * inverse;
    return (ty_range8){ty_float8_min(first, second), ty_float8_max(first, second)};
}

/* It is finite even along an axis. */
TY_INLINE ty_vec8 ty_inverse_directions(ty_vec8 directions)
{
    return (ty_vec8){{1 / (directions.at[0] + 1e-30f), 1 / (directions.at[1] + 1e-30f),
                      1 / (directions.at[2] + 1e-30f)}};
}

typedef struct ty_ray8 {
    const ty_nodes *origin;
    ty_vec8 direction, inverse;
} ty_ray8;

TY_INLINE ty_ray8 ty_ray8_of(const ty_nodes *origins, ty_vec8 directions)
{
    return (ty_ray8){origins, directions, ty_inverse_directions(directions)};
}

TY_INLINE ty_range8 ty_ray8_clip_box(const ty_ray8 *rays, const ty_box *box, ty_range8 along)
{
    ty_vec8 low = ty_nodes_from(rays->origin, box->low),
            high = ty_nodes_from(rays->origin, box->high);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        along = ty_range8_overlap(along,
                                  ty_range8_between(-low.at[i], -high.at[i], rays->inverse.at[i]));
    return along;
}

/* The lanes that meet a box within `reach`, or come as near to it as rounding could explain. */
TY_INLINE ty_int32x8 ty_ray8_meets_box(const ty_ray8 *rays, const ty_box *box, ty_float8 reach)
{
    ty_range8 along = ty_ray8_clip_box(rays, box, (ty_range8){ty_float8_all(0), reach});
    return (reach > 0) & (along.low <= along.high * 1.000001f);
}

TY_INLINE ty_range8 ty_ray8_clip_side(const ty_ray8 *rays, const ty_halfspace *side,
                                      ty_range8 along)
{
    const ty_double8 *x = (const ty_double8 *)rays->origin->x,
                     *y = (const ty_double8 *)rays->origin->y,
                     *z = (const ty_double8 *)rays->origin->z;
    ty_float8 distance =
        TY_NARROW(side->offset - (side->normal.x * *x + side->normal.y * *y + side->normal.z * *z));
    ty_float8 rate = ty_vec8_dot(rays->direction, ty_vec8_vector(side->normal)) + 1e-30f,
              crossing = distance / rate;
    ty_int32x8 enters = rate < 0;
    return (ty_range8){ty_float8_pick(enters, ty_float8_max(crossing, along.low), along.low),
                       ty_float8_pick(enters, along.high, ty_float8_min(crossing, along.high))};
}

/* Along a ray, a quadric's inside is where a t^2 + 2 b t + c < 0. */
typedef struct ty_quadratic8 {
    ty_float8 a, b, c, discriminant;
} ty_quadratic8;

TY_INLINE ty_quadratic8 ty_ray8_quadratic(const ty_ray8 *rays, const ty_quadric_form *quadric)
{
    const ty_vec3 *row = quadric->square.row, *linear = &quadric->square.offset;
    ty_double8 x = *(const ty_double8 *)rays->origin->x - quadric->centre.x,
               dx = TY_WIDEN(rays->direction.at[0]);
    ty_double8 y = *(const ty_double8 *)rays->origin->y - quadric->centre.y,
               dy = TY_WIDEN(rays->direction.at[1]);
    ty_double8 z = *(const ty_double8 *)rays->origin->z - quadric->centre.z,
               dz = TY_WIDEN(rays->direction.at[2]);
    ty_double8 a, b, c;
    if (quadric->is_sphere) {
        a = dx * dx + dy * dy + dz * dz;
        b = x * dx + y * dy + z * dz;
        c = x * x + y * y + z * z + quadric->constant / row[0].x;
    } else {
        ty_double8 gx = TY_DOT(row[0], x, y, z) + linear->x,
                   gy = TY_DOT(row[1], x, y, z) + linear->y,
                   gz = TY_DOT(row[2], x, y, z) + linear->z;
        a = dx * TY_DOT(row[0], dx, dy, dz) + dy * TY_DOT(row[1], dx, dy, dz) +
            dz * TY_DOT(row[2], dx, dy, dz);
        b = gx * dx + gy * dy + gz * dz;
        c = gx * x + gy * y + gz * z + TY_DOT(*linear, x, y, z) + quadric->constant;
    }
    return (ty_quadratic8){TY_NARROW(a), TY_NARROW(b), TY_NARROW(c), TY_NARROW(b * b - a * c)};
}

/* Clip against the half-spaces first: what they leave selects one half of a double cone. */
TY_INLINE ty_range8 ty_ray8_clip_quadric(const ty_ray8 *rays, const ty_quadric_form *quadric,
                                         ty_range8 along)
{
    ty_quadratic8 own = ty_ray8_quadratic(rays, quadric);
    if (!ty_mask_bits(~((own.a > 0) & (own.c > 0) & ((own.b > 0) | (own.discriminant < 0)))))
        return (ty_range8){along.low, ty_float8_all(-1)};
    ty_float8 root = ty_float8_sqrt(ty_float8_max(own.discriminant, ty_float8_all(0)));
    ty_float8 q = ty_float8_pick(own.b > 0, -root, root) - own.b, near = own.c / q,
              far = q / (own.a + 1e-37f);
    ty_range8 roots = {ty_float8_min(near, far), ty_float8_max(near, far)};
    ty_int32x8 crosses = own.discriminant > 0, between = own.a >= 0,
               before = roots.low - along.low > along.high - roots.high;
    ty_range8 inside = {
        ty_float8_pick(between, roots.low, ty_float8_pick(before, along.low, roots.high)),
        ty_float8_pick(between, roots.high, ty_float8_pick(before, roots.low, along.high))};
    inside = ty_range8_overlap(along, inside);
    return (ty_range8){ty_float8_pick(crosses, inside.low, along.low),
                       ty_float8_pick(crosses, inside.high,
                                      ty_float8_pick(own.c < 0, along.high, ty_float8_all(-1)))};
}

/* Shortens intervals, which must start at 0 or later, to their parts inside the body. */
TY_INLINE ty_range8 ty_ray8_clip(const ty_ray8 *rays, const ty_convex *body, ty_range8 along)
{
    if (body->is_box)
        return ty_ray8_clip_box(rays, &body->box, along);
    for (size_t i = 0; i < body->side_count; i++)
        along = ty_ray8_clip_side(rays, &body->sides[i], along);
    for (size_t i = 0; i < body->quadric_count; i++)
        along = ty_ray8_clip_quadric(rays, &body->quadrics[i], along);
    return along;
}

#endif
