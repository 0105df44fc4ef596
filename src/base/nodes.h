/* Eight points of the world in double precision, such as the nodes of a panel. */
#ifndef TY_BASE_NODES_H
#define TY_BASE_NODES_H

#include "base/vec8.h"

typedef struct ty_nodes {
    double x[TY_LANES], y[TY_LANES], z[TY_LANES];
} ty_nodes;

/* Dot products with nodes are written out: a ty_vec3 is a union, which does not vectorise. */
#define TY_DOT(vector, px, py, pz) ((vector).x * (px) + (vector).y * (py) + (vector).z * (pz))

TY_INLINE void ty_nodes_set(ty_nodes *nodes, int i, ty_vec3 value)
{
    nodes->x[i] = value.x;
    nodes->y[i] = value.y;
    nodes->z[i] = value.z;
}

TY_INLINE ty_vec3 ty_nodes_get(const ty_nodes *nodes, int i)
{
    return ty_vec(nodes->x[i], nodes->y[i], nodes->z[i]);
}

/* The nodes in single precision, from an origin near them. */
TY_INLINE ty_vec8 ty_nodes_from(const ty_nodes *nodes, ty_vec3 origin)
{
    return (ty_vec8){{ty_float8_offsets(nodes->x, origin.x), ty_float8_offsets(nodes->y, origin.y),
                      ty_float8_offsets(nodes->z, origin.z)}};
}

TY_INLINE void ty_nodes_along(ty_nodes *nodes, const ty_ray *ray, ty_double8 distances)
{
    *(ty_double8 *)nodes->x = ray->origin.x + ray->direction.x * distances;
    *(ty_double8 *)nodes->y = ray->origin.y + ray->direction.y * distances;
    *(ty_double8 *)nodes->z = ray->origin.z + ray->direction.z * distances;
}

TY_INLINE void ty_nodes_move(ty_nodes *nodes, ty_vec8 offsets)
{
    ty_float8_add_to(nodes->x, offsets.at[0]);
    ty_float8_add_to(nodes->y, offsets.at[1]);
    ty_float8_add_to(nodes->z, offsets.at[2]);
}

/* In some lanes, node i becomes node sources[i] of `from`. */
TY_INLINE void ty_nodes_take(ty_nodes *nodes, const ty_nodes *from, ty_int32x8 sources,
                             unsigned lanes)
{
    ty_double8_take(nodes->x, from->x, sources, lanes);
    ty_double8_take(nodes->y, from->y, sources, lanes);
    ty_double8_take(nodes->z, from->z, sources, lanes);
}

#endif
