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

/* A flat box gets some thickness, so that rounding cannot lose it between its faces. */
void ty_box_outline(const ty_box *box, ty_outline *outline)
{
    double least = TY_NEGLIGIBLE * ty_magnitude(ty_box_size(*box));
    outline->side_count = TY_OUTLINE_SIDES;
    for (size_t i = 0; i < 3; i++) {
        ty_vec3 axis = ty_vec(i == 0, i == 1, i == 2);
        double spare = box->low.at[i] < box->high.at[i] ? 0 : least;
        outline->sides[2 * i] = (ty_halfspace){ty_negate(axis), spare - box->low.at[i]};
        outline->sides[2 * i + 1] = (ty_halfspace){axis, spare + box->high.at[i]};
    }
}

static void box_outline(const void *data, ty_outline *outline)
{
    ty_box_outline(data, outline);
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

#define BOX_MEMBERS                                                              \
    .name = "box", .bounds = box_bounds, .chord = box_chord, .touch = box_touch, \
    .inside = box_inside, .move = box_move

static const ty_primitive_type box_type = {BOX_MEMBERS, .analytic = TY_ANALYTIC_BOX, .uv = box_uv,
                                           .outline = box_outline};
static const ty_primitive_type endless_type = {BOX_MEMBERS};

ty_shape ty_shape_box(ty_arena *arena, ty_vec3 corner, ty_vec3 opposite)
{
    ty_box box = ty_box_around(corner, opposite);
    for (int i = 0; i < 3; i++)
        if (box.low.at[i] == INFINITY || box.high.at[i] == -INFINITY)
            return ty_shape_empty(TY_FLAW_INFINITE);
    bool endless = !ty_box_is_finite(box);
    ty_shape shape = ty_shape_of(endless ? &endless_type : &box_type, TY_CLONE(arena, &box));
    return ty_shape_flawed(shape, endless, TY_FLAW_INFINITE);
}
