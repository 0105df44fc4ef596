/* Lone triangles, flat and smooth. */
#include "geometry/shapes/facet.h"

typedef struct triangle {
    ty_vec3 corners[3];
    const ty_vec3 *normals;
} triangle;

ty_vec3 ty_facet_weights(const ty_vec3 corners[3], ty_vec3 point)
{
    ty_vec3 normal = ty_facet_normal(corners), from_first = ty_sub(point, corners[0]);
    double scale = 1 / ty_dot(normal, normal);
    double second = ty_dot(ty_cross(ty_sub(corners[2], corners[0]), from_first), normal) * scale;
    double third = ty_dot(ty_cross(from_first, ty_sub(corners[1], corners[0])), normal) * scale;
    return ty_vec(1 - second - third, second, third);
}

void ty_facet_touch(const ty_vec3 corners[3], const ty_vec3 *normals, ty_contact *contact)
{
    ty_box box = ty_facet_bounds(corners);
    contact->true_normal = ty_facet_normal(corners);
    contact->margin = TY_ROUNDING * ty_max(ty_magnitude(box.low), ty_magnitude(box.high));
    if (!normals)
        return;
    ty_vec3 weights = ty_facet_weights(corners, contact->point);
    for (int i = 0; i < 3; i++)
        contact->normal = ty_step(contact->normal, ty_unit(normals[i]), weights.at[i]);
    if (ty_dot(contact->normal, contact->true_normal) < 0)
        contact->true_normal = ty_negate(contact->true_normal);
}

static ty_box triangle_bounds(const void *data)
{
    return ty_facet_bounds(((const triangle *)data)->corners);
}

static ty_box triangle_moved_bounds(const void *data, const ty_matrix *forward)
{
    ty_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = ty_matrix_point(forward, ((const triangle *)data)->corners[i]);
    return ty_facet_bounds(corners);
}

static void triangle_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const ty_vec3 *corners = ((const triangle *)data)->corners;
    ty_ray_shear shear = ty_ray_shear_of(ray, list->mode == TY_ALL_HITS);
    double distance =
        ty_facet_distance(&shear, ty_shear_point(&shear, &corners[0]),
                          ty_shear_point(&shear, &corners[1]), ty_shear_point(&shear, &corners[2]));
    if (!isnan(distance) && ty_magnitude(ty_facet_normal(corners)) > 0)
        ty_hit_list_add(list, distance, 0, TY_CROSS_THIN);
}

static void triangle_touch(const void *data, const ty_ray *ray, uint32_t element,
                           ty_contact *contact)
{
    (void)ray, (void)element;
    const triangle *t = data;
    ty_facet_touch(t->corners, t->normals, contact);
}

static void triangle_facets(const void *data, const ty_facet_query *query)
{
    query->visit(query->context, ((const triangle *)data)->corners);
}

static size_t triangle_facet_count(const void *data)
{
    (void)data;
    return 1;
}

static const ty_primitive_type triangle_type = {
    .name = "triangle",
    .bounds = triangle_bounds,
    .cross = triangle_cross,
    .touch = triangle_touch,
    .facets = triangle_facets,
    .facet_count = triangle_facet_count,
    .moved_bounds = triangle_moved_bounds,
};

ty_shape ty_shape_triangle(ty_arena *arena, const ty_vec3 corners[3], const ty_vec3 *normals)
{
    triangle t = {{corners[0], corners[1], corners[2]},
                  normals ? ty_arena_copy(arena, normals, 3, sizeof *normals) : NULL};
    return ty_shape_of(&triangle_type, TY_CLONE(arena, &t));
}
