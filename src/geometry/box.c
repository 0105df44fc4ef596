#include "geometry/primitive.h"

static ty_box box_bounds(const void *data)
{
    return *(const ty_box *)data;
}

/* Where a ray is between two opposite faces. NaN, for a ray in a face, limits nothing. */
static inline ty_range slab(const ty_box *box, const ty_ray *ray, int axis)
{
    double slope = 1 / ray->direction.at[axis];
    const ty_vec3 *near = slope < 0 ? &box->high : &box->low;
    const ty_vec3 *far = slope < 0 ? &box->low : &box->high;
    return (ty_range){(near->at[axis] - ray->origin.at[axis]) * slope,
                      (far->at[axis] - ray->origin.at[axis]) * slope};
}

static ty_range box_chord(const void *data, const ty_ray *ray)
{
    ty_range chord = ty_range_overlap(slab(data, ray, 0), (ty_range){-INFINITY, INFINITY});
    return ty_range_overlap(slab(data, ray, 2), ty_range_overlap(slab(data, ray, 1), chord));
}

static bool box_inside(const void *data, ty_vec3 point)
{
    return ty_box_contains(*(const ty_box *)data, point);
}

static void box_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    int face = 0;
    double best = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        ty_range between = slab(data, ray, axis);
        double tightness = element == TY_ENTRY ? between.low : -between.high;
        if (tightness > best) {
            best = tightness;
            face = axis;
        }
    }
    double sign = (ray->direction.at[face] < 0) == (element == TY_ENTRY) ? 1 : -1;
    contact->true_normal = ty_vec(face == 0 ? sign : 0, face == 1 ? sign : 0, face == 2 ? sign : 0);
}

/* The faces unfold into a cross, four wide and three high. */
static ty_uv box_uv(const void *data, ty_vec3 point, uint32_t element)
{
    (void)element;
    const ty_box *box = data;
    ty_vec3 p, size = ty_box_size(*box);
    int face = 0;
    for (int i = 0; i < 3; i++) {
        p.at[i] = size.at[i] > 0 ? (point.at[i] - box->low.at[i]) / size.at[i] : 0;
        if (fabs(p.at[i] - 0.5) > fabs(p.at[face] - 0.5))
            face = i;
    }
    bool high = p.at[face] > 0.5;
    ty_uv cell = face == 0   ? (ty_uv){high ? 3 - p.z : p.z, 1 + p.y}
                 : face == 1 ? (ty_uv){1 + p.x, high ? 3 - p.z : p.z}
                             : (ty_uv){high ? 1 + p.x : 4 - p.x, 1 + p.y};
    return (ty_uv){cell.u / 4, cell.v / 3};
}

static void box_outline(const void *data, ty_outline *outline)
{
    const ty_box *box = data;
    outline->sides[0] = (ty_halfspace){ty_vec(-1, 0, 0), -box->low.x};
    outline->sides[1] = (ty_halfspace){ty_vec(1, 0, 0), box->high.x};
    outline->sides[2] = (ty_halfspace){ty_vec(0, -1, 0), -box->low.y};
    outline->sides[3] = (ty_halfspace){ty_vec(0, 1, 0), box->high.y};
    outline->sides[4] = (ty_halfspace){ty_vec(0, 0, -1), -box->low.z};
    outline->sides[5] = (ty_halfspace){ty_vec(0, 0, 1), box->high.z};
    outline->side_count = 6;
}

static const void *box_move(ty_arena *arena, const void *data, const ty_transform *transform)
{
    for (int i = 0; i < 3; i++) {
        ty_vec3 row = transform->forward.row[i];
        if ((row.x != 0) + (row.y != 0) + (row.z != 0) > 1)
            return NULL;
    }
    ty_box moved = ty_matrix_box(&transform->forward, *(const ty_box *)data);
    return TY_CLONE(arena, &moved);
}

static const ty_primitive_type box_type = {
    .name = "box",
    .bounds = box_bounds,
    .chord = box_chord,
    .touch = box_touch,
    .inside = box_inside,
    .uv = box_uv,
    .outline = box_outline,
    .move = box_move,
};

ty_shape ty_shape_box(ty_arena *arena, ty_vec3 corner, ty_vec3 opposite)
{
    ty_box box = ty_box_around(corner, opposite);
    return ty_shape_of(&box_type, TY_CLONE(arena, &box));
}
