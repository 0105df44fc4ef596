#include "geometry/primitive.h"

ty_box ty_halfspace_bounds(ty_halfspace side)
{
    ty_box box = ty_box_everything();
    for (int i = 0; i < 3; i++)
        if (side.normal.at[(i + 1) % 3] == 0 && side.normal.at[(i + 2) % 3] == 0)
            (side.normal.at[i] > 0 ? &box.high : &box.low)->at[i] = side.offset / side.normal.at[i];
    return box;
}

static ty_box plane_bounds(const void *data)
{
    return ty_halfspace_bounds(*(const ty_halfspace *)data);
}

static ty_range plane_chord(const void *data, const ty_ray *ray)
{
    const ty_halfspace *plane = data;
    return ty_linear_chord(ty_dot(plane->normal, ray->origin) - plane->offset,
                           ty_dot(plane->normal, ray->direction));
}

static bool plane_inside(const void *data, ty_vec3 point)
{
    const ty_halfspace *plane = data;
    return ty_dot(plane->normal, point) <= plane->offset;
}

static void plane_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    (void)ray, (void)element;
    contact->true_normal = ((const ty_halfspace *)data)->normal;
}

static void plane_outline(const void *data, ty_outline *outline)
{
    outline->sides[outline->side_count++] = *(const ty_halfspace *)data;
}

static const void *plane_move(ty_arena *arena, const void *data, const ty_transform *transform)
{
    const ty_halfspace *plane = data;
    ty_vec3 normal = ty_matrix_normal(&transform->inverse, plane->normal);
    double scale = 1 / ty_length(normal);
    ty_halfspace moved = {ty_scale(normal, scale),
                          (plane->offset + ty_dot(normal, transform->forward.offset)) * scale};
    return TY_CLONE(arena, &moved);
}

static const ty_primitive_type plane_type = {
    .name = "plane",
    .analytic = TY_ANALYTIC_PLANE,
    .bounds = plane_bounds,
    .chord = plane_chord,
    .touch = plane_touch,
    .inside = plane_inside,
    .outline = plane_outline,
    .move = plane_move,
};

ty_shape ty_shape_plane(ty_arena *arena, ty_vec3 normal, double distance)
{
    if (isinf(ty_magnitude(normal)) || isinf(distance)) {
        ty_shape shape = ty_shape_empty(TY_FLAW_INFINITE);
        shape.inverse = distance == INFINITY;
        return shape;
    }
    if (!(ty_length(normal) > 0))
        ty_fail(arena->errors, TY_NOWHERE, "a plane's normal cannot be zero");
    ty_halfspace plane = {ty_unit(normal), distance};
    return ty_shape_of(&plane_type, TY_CLONE(arena, &plane));
}
