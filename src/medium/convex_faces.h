/* Finds the faces of a convex body that eight points lie on. */
#ifndef TY_MEDIUM_CONVEX_FACES_H
#define TY_MEDIUM_CONVEX_FACES_H

#include "base/nodes.h"
#include "medium/convex_bound.h"

/* The face of a convex body that is nearest to each of eight points. */
typedef struct ty_nearest_faces {
    ty_vec8 normal;
    ty_float8 height; /* Of the point over it. */
} ty_nearest_faces;

TY_INLINE void ty_nearest_faces_offer(ty_nearest_faces *nearest, ty_vec8 normal, ty_float8 height)
{
    ty_int32x8 is_nearer = ty_float8_abs(height) < ty_float8_abs(nearest->height);
    *nearest = (ty_nearest_faces){ty_vec8_pick(is_nearer, normal, nearest->normal),
                                  ty_float8_pick(is_nearer, height, nearest->height)};
}

TY_INLINE void ty_nearest_faces_offer_quadric(ty_nearest_faces *nearest,
                                              const ty_quadric_form *quadric,
                                              const ty_nodes *points)
{
    const ty_vec3 *row = quadric->square.row, *linear = &quadric->square.offset;
    ty_double8 x = *(const ty_double8 *)points->x - quadric->centre.x,
               y = *(const ty_double8 *)points->y - quadric->centre.y,
               z = *(const ty_double8 *)points->z - quadric->centre.z;
    ty_double8 gx = TY_DOT(row[0], x, y, z) + linear->x, gy = TY_DOT(row[1], x, y, z) + linear->y,
               gz = TY_DOT(row[2], x, y, z) + linear->z;
    ty_float8 value =
        TY_NARROW(gx * x + gy * y + gz * z + TY_DOT(*linear, x, y, z) + quadric->constant);
    ty_vec8 half_gradient = {{TY_NARROW(gx), TY_NARROW(gy), TY_NARROW(gz)}};
    ty_float8 scale = 1 / ty_float8_sqrt(ty_vec8_dot(half_gradient, half_gradient));
    ty_nearest_faces_offer(nearest, ty_vec8_scale(half_gradient, scale), value * scale / 2);
}

TY_INLINE ty_nearest_faces ty_convex_faces(const ty_convex *convex, const ty_nodes *points)
{
    ty_nearest_faces nearest = {.height = ty_float8_all(INFINITY)};
    for (const ty_halfspace *side = convex->sides; side < convex->sides + convex->side_count;
         side++) {
        float scale = 1 / sqrtf((float)ty_dot(side->normal, side->normal));
        ty_float8 height =
            TY_NARROW(TY_DOT(side->normal, *(const ty_double8 *)points->x,
                             *(const ty_double8 *)points->y, *(const ty_double8 *)points->z) -
                      side->offset);
        ty_nearest_faces_offer(&nearest,
                               ty_vec8_scale(ty_vec8_vector(side->normal), ty_float8_all(scale)),
                               height * scale);
    }
    for (size_t i = 0; i < convex->quadric_count; i++)
        ty_nearest_faces_offer_quadric(&nearest, &convex->quadrics[i], points);
    return nearest;
}

/* A float's distance leaves a ray's point a little off the surface. This moves some lanes' points
 * onto that, and then back from it by a margin. It returns the normals, which face the rays. */
TY_INLINE ty_vec8 ty_convex_touch(const ty_convex *convex, ty_nodes *points, ty_vec8 directions,
                                  ty_float8 margin, ty_int32x8 lanes)
{
    ty_nearest_faces found = ty_convex_faces(convex, points);
    ty_float8 side = ty_float8_pick(ty_vec8_dot(found.normal, directions) > 0, ty_float8_all(-1),
                                    ty_float8_all(1));
    ty_vec8 normal = ty_vec8_scale(found.normal, side);
    ty_nodes_move(points, ty_vec8_keep(lanes, ty_vec8_scale(normal, margin - side * found.height)));
    return normal;
}

#endif
