#include "base/transform.h"

static ty_matrix diagonal(ty_vec3 d)
{
    return (ty_matrix){.row = {ty_vec(d.x, 0, 0), ty_vec(0, d.y, 0), ty_vec(0, 0, d.z)}};
}

static ty_matrix transpose(const ty_vec3 row[3])
{
    ty_matrix m = {0};
    for (int i = 0; i < 3; i++)
        m.row[i] = ty_vec(row[0].at[i], row[1].at[i], row[2].at[i]);
    return m;
}

ty_matrix ty_matrix_then(const ty_matrix *first, const ty_matrix *second)
{
    ty_matrix m = {.offset = ty_matrix_point(second, first->offset)};
    for (int i = 0; i < 3; i++)
        m.row[i] = ty_matrix_normal(first, second->row[i]);
    return m;
}

ty_box ty_matrix_box(const ty_matrix *m, ty_box box)
{
    if (ty_box_is_empty(box))
        return box;
    ty_box image = {m->offset, m->offset};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double k = m->row[i].at[j];
            if (k == 0)
                continue; /* Zero times an infinite side would be NaN. */
            image.low.at[i] += k * (k > 0 ? box.low : box.high).at[j];
            image.high.at[i] += k * (k > 0 ? box.high : box.low).at[j];
        }
    return image;
}

ty_transform ty_transform_identity(void)
{
    return ty_transform_scale(ty_vec(1, 1, 1));
}

ty_transform ty_transform_translate(ty_vec3 offset)
{
    ty_transform transform = ty_transform_identity();
    transform.forward.offset = offset;
    transform.inverse.offset = ty_negate(offset);
    return transform;
}

ty_transform ty_transform_scale(ty_vec3 factors)
{
    return (ty_transform){diagonal(factors),
                          diagonal(ty_vec(1 / factors.x, 1 / factors.y, 1 / factors.z))};
}

ty_transform ty_transform_rotate(ty_vec3 degrees)
{
    ty_matrix m = diagonal(ty_vec(1, 1, 1));
    for (int axis = 0; axis < 3; axis++) {
        if (degrees.at[axis] == 0)
            continue;
        double c = cos(ty_radians(degrees.at[axis])), s = sin(ty_radians(degrees.at[axis]));
        ty_vec3 u = m.row[(axis + 1) % 3], v = m.row[(axis + 2) % 3];
        m.row[(axis + 1) % 3] = ty_step(ty_scale(u, c), v, -s);
        m.row[(axis + 2) % 3] = ty_step(ty_scale(u, s), v, c);
    }
    return (ty_transform){m, transpose(m.row)};
}

bool ty_transform_from_matrix(ty_transform *transform, const ty_matrix *matrix)
{
    const ty_vec3 *row = matrix->row;
    double scale = 1 / ty_dot(row[0], ty_cross(row[1], row[2]));
    if (!isfinite(scale) || scale == 0)
        return false;
    ty_vec3 columns[3];
    for (int i = 0; i < 3; i++)
        columns[i] = ty_scale(ty_cross(row[(i + 1) % 3], row[(i + 2) % 3]), scale);
    ty_matrix inverse = transpose(columns);
    inverse.offset = ty_negate(ty_matrix_direction(&inverse, matrix->offset));
    *transform = (ty_transform){*matrix, inverse};
    return true;
}

ty_transform ty_transform_invert(const ty_transform *transform)
{
    return (ty_transform){transform->inverse, transform->forward};
}

ty_transform ty_transform_then(const ty_transform *first, const ty_transform *second)
{
    if (!first || !second)
        return first ? *first : second ? *second : ty_transform_identity();
    return (ty_transform){ty_matrix_then(&first->forward, &second->forward),
                          ty_matrix_then(&second->inverse, &first->inverse)};
}
