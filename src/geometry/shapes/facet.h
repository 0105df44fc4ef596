/* The watertight ray-triangle test of Woop, Benthin and Wald (2013), for all that is made of
 * triangles. No ray slips between two that share an edge. */
#ifndef TY_GEOMETRY_SHAPES_FACET_H
#define TY_GEOMETRY_SHAPES_FACET_H

#include "geometry/primitive.h"

/* A shear that lays a ray along the z axis. */
typedef struct ty_ray_shear {
    int x, y, z;
    ty_vec3 origin, factors; /* In the order x, y, z above. */
    bool counts;             /* A ray through an edge must meet exactly one of its triangles. */
} ty_ray_shear;

static inline ty_ray_shear ty_ray_shear_of(const ty_ray *ray, bool counts)
{
    ty_vec3 o = ray->origin, d = ray->direction;
    int z = fabs(d.x) > fabs(d.y) ? 0 : 1;
    z = fabs(d.z) > fabs(d.at[z]) ? 2 : z;
    int x = (z + 1) % 3, y = (z + 2) % 3;
    double scale = 1 / d.at[z];
    return (ty_ray_shear){x,
                          y,
                          z,
                          ty_vec(o.at[x], o.at[y], o.at[z]),
                          ty_vec(d.at[x] * scale, d.at[y] * scale, scale),
                          counts};
}

static inline ty_vec3 ty_shear_point(const ty_ray_shear *shear, const ty_vec3 *corner)
{
    double z = corner->at[shear->z] - shear->origin.z;
    return ty_vec(corner->at[shear->x] - shear->origin.x - shear->factors.x * z,
                  corner->at[shear->y] - shear->origin.y - shear->factors.y * z,
                  shear->factors.z * z);
}

/* The side of an edge that the ray passes, if it is nudged off the edge in a fixed direction. */
static inline bool ty_edge_side(double area, ty_vec3 from, ty_vec3 to)
{
    return area != 0 ? area > 0 : from.y != to.y ? from.y > to.y : to.x > from.x;
}

/* The distance to a triangle with projected corners, or NaN if the ray misses it. */
static inline double ty_facet_distance(const ty_ray_shear *shear, ty_vec3 a, ty_vec3 b, ty_vec3 c)
{
    double u = b.x * c.y - b.y * c.x, v = c.x * a.y - c.y * a.x, w = a.x * b.y - a.y * b.x;
    if (ty_min(u, ty_min(v, w)) < 0 && ty_max(u, ty_max(v, w)) > 0)
        return NAN;
    if (shear->counts && (ty_edge_side(u, b, c) != ty_edge_side(v, c, a) ||
                          ty_edge_side(u, b, c) != ty_edge_side(w, a, b)))
        return NAN;
    return (u * a.z + v * b.z + w * c.z) / (u + v + w);
}

static inline ty_vec3 ty_facet_normal(const ty_vec3 corners[3])
{
    return ty_cross(ty_sub(corners[2], corners[0]), ty_sub(corners[1], corners[0]));
}

static inline ty_box ty_facet_bounds(const ty_vec3 corners[3])
{
    return ty_box_join(ty_box_around(corners[0], corners[1]), (ty_box){corners[2], corners[2]});
}

/* How much each corner counts at a point. */
ty_vec3 ty_facet_weights(const ty_vec3 corners[3], ty_vec3 point);

/* Completes a contact. `normals` is NULL for a flat triangle. */
void ty_facet_touch(const ty_vec3 corners[3], const ty_vec3 *normals, ty_contact *contact);

#endif
