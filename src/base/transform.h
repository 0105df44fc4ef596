/* Affine maps, each kept with its inverse. */
#ifndef TY_BASE_TRANSFORM_H
#define TY_BASE_TRANSFORM_H

#include "base/box.h"

/* Component i of the image of p is row[i] . p + offset.at[i]. */
typedef struct ty_matrix {
    ty_vec3 row[3], offset;
} ty_matrix;

typedef struct ty_transform {
    ty_matrix forward, inverse; /* From an object's own space outwards, and back. */
} ty_transform;

static inline ty_vec3 ty_matrix_direction(const ty_matrix *m, ty_vec3 v)
{
    return ty_vec(ty_dot(m->row[0], v), ty_dot(m->row[1], v), ty_dot(m->row[2], v));
}

static inline ty_vec3 ty_matrix_point(const ty_matrix *m, ty_vec3 p)
{
    return ty_add(ty_matrix_direction(m, p), m->offset);
}

/* Multiplies by the transpose. With a transform's inverse, this carries a normal outwards. */
static inline ty_vec3 ty_matrix_normal(const ty_matrix *m, ty_vec3 n)
{
    return ty_step(ty_step(ty_scale(m->row[0], n.x), m->row[1], n.y), m->row[2], n.z);
}

/* The direction is not normalised, so the ray's parameter keeps its meaning. */
static inline ty_ray ty_matrix_ray(const ty_matrix *m, const ty_ray *ray)
{
    return (ty_ray){ty_matrix_point(m, ray->origin), ty_matrix_direction(m, ray->direction)};
}

ty_matrix ty_matrix_then(const ty_matrix *first, const ty_matrix *second);

/* The least box that holds the image of a box, which may be infinite or empty. */
ty_box ty_matrix_box(const ty_matrix *m, ty_box box);

ty_transform ty_transform_identity(void);
ty_transform ty_transform_translate(ty_vec3 offset);
ty_transform ty_transform_scale(ty_vec3 factors);  /* No factor may be zero. */
ty_transform ty_transform_rotate(ty_vec3 degrees); /* About x, then y, then z. */

/* Returns false if the matrix has no inverse. */
bool ty_transform_from_matrix(ty_transform *transform, const ty_matrix *matrix);

ty_transform ty_transform_invert(const ty_transform *transform);

/* In the order in which a scene writes them. NULL stands for the identity. */
ty_transform ty_transform_then(const ty_transform *first, const ty_transform *second);

#endif
