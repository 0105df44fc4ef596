/* Triangle meshes. Copies share the triangles and their hierarchy. */
#include <string.h>

#include "base/random.h"
#include "geometry/shapes/facet.h"

enum { TRIANGLES_PER_LEAF = 3 };

typedef struct mesh {
    ty_mesh given;
    ty_bvh bvh;
    bool closed; /* Every edge belongs to an even number of triangles. */
} mesh;

static void look_up(const ty_vec3 *table, ty_face face, ty_vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = table[face.at[i]];
}

static bool has_own(const ty_face *faces, size_t face)
{
    return faces && faces[face].at[0] != TY_NO_INDEX;
}

static ty_box mesh_bounds(const void *data)
{
    return ((const mesh *)data)->bvh.bounds;
}

/* The inside of an open mesh may reach any corner of its box. */
static ty_box mesh_moved_bounds(const void *data, const ty_matrix *forward)
{
    const mesh *m = data;
    bool leaks = !m->closed && ty_magnitude(m->given.inside_vector) > 0;
    return leaks ? ty_matrix_box(forward, m->bvh.bounds) : ty_bvh_moved_bounds(&m->bvh, forward);
}

static inline double face_distance(const mesh *m, const ty_ray_shear *shear, uint32_t face)
{
    const uint32_t *at = m->given.faces[face].at;
    const ty_vec3 *vertices = m->given.vertices;
    return ty_facet_distance(shear, ty_shear_point(shear, &vertices[at[0]]),
                             ty_shear_point(shear, &vertices[at[1]]),
                             ty_shear_point(shear, &vertices[at[2]]));
}

static void mesh_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const mesh *m = data;
    bool counts = list->mode == TY_ALL_HITS, solid = ty_magnitude(m->given.inside_vector) > 0;
    bool by_parity = counts && m->closed && (solid || list->probe->by_parity);
    list->by_points = solid && !m->closed;
    ty_ray_shear shear = ty_ray_shear_of(ray, counts);
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &m->bvh, ray, by_parity ? -INFINITY : list->along.low);
    for (uint32_t face; ty_bvh_walk_next(&walk, list->along.high, &face);) {
        double distance = face_distance(m, &shear, face);
        if (!isnan(distance))
            ty_hit_list_add(list, distance, face, by_parity ? TY_CROSS_BOUNDARY : TY_CROSS_THIN);
    }
}

static bool mesh_inside(const void *data, ty_vec3 point)
{
    const mesh *m = data;
    ty_ray ray = {point, m->given.inside_vector};
    if (ty_magnitude(ray.direction) == 0 || !ty_box_contains(m->bvh.bounds, point))
        return false;
    bool inside = false;
    ty_ray_shear shear = ty_ray_shear_of(&ray, true);
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &m->bvh, &ray, 0);
    for (uint32_t face; ty_bvh_walk_next(&walk, INFINITY, &face);)
        inside ^= face_distance(m, &shear, face) > 0;
    return inside;
}

static void mesh_touch(const void *data, const ty_ray *ray, uint32_t face, ty_contact *contact)
{
    (void)ray;
    const ty_mesh *m = &((const mesh *)data)->given;
    ty_vec3 corners[3], normals[3];
    look_up(m->vertices, m->faces[face], corners);
    bool smooth = has_own(m->normal_faces, face);
    if (smooth)
        look_up(m->normals, m->normal_faces[face], normals);
    ty_facet_touch(corners, smooth ? normals : NULL, contact);
}

static ty_vec3 weights_at(const ty_mesh *m, uint32_t face, ty_vec3 point)
{
    ty_vec3 corners[3];
    look_up(m->vertices, m->faces[face], corners);
    return ty_facet_weights(corners, point);
}

static ty_uv mesh_uv(const void *data, ty_vec3 point, uint32_t face)
{
    const ty_mesh *m = &((const mesh *)data)->given;
    ty_uv uv = {0, 0};
    if (!has_own(m->uv_faces, face))
        return uv;
    ty_vec3 weights = weights_at(m, face, point);
    for (int i = 0; i < 3; i++) {
        uv.u += weights.at[i] * m->uvs[m->uv_faces[face].at[i]].u;
        uv.v += weights.at[i] * m->uvs[m->uv_faces[face].at[i]].v;
    }
    return uv;
}

static bool mesh_textures(const void *data, ty_vec3 point, uint32_t face, ty_part_textures *out)
{
    const ty_mesh *m = &((const mesh *)data)->given;
    if (!has_own(m->texture_faces, face))
        return false;
    const uint32_t *at = m->texture_faces[face].at;
    bool alike = at[0] == at[1] && at[0] == at[2];
    ty_vec3 weights = alike ? ty_vec(1, 0, 0) : weights_at(m, face, point);
    *out =
        (ty_part_textures){alike ? 1 : 3, {at[0], at[1], at[2]}, {weights.x, weights.y, weights.z}};
    return true;
}

typedef struct facet_search {
    const ty_mesh *mesh;
    const ty_facet_query *query;
} facet_search;

static bool meets_box(void *context, const ty_box *box)
{
    const ty_facet_query *query = ((const facet_search *)context)->query;
    return query->meets(query->context, box);
}

static bool visit_face(void *context, uint32_t face)
{
    const facet_search *search = context;
    ty_vec3 corners[3];
    look_up(search->mesh->vertices, search->mesh->faces[face], corners);
    return search->query->visit(search->query->context, corners);
}

static void mesh_facets(const void *data, const ty_facet_query *query)
{
    const mesh *m = data;
    ty_bvh_search_within(&m->bvh, query->region,
                         &(ty_bvh_query){meets_box, visit_face, &(facet_search){&m->given, query}});
}

static size_t mesh_facet_count(const void *data)
{
    return ((const mesh *)data)->given.face_count;
}

static const ty_primitive_type mesh_type = {
    .name = "mesh",
    .bounds = mesh_bounds,
    .cross = mesh_cross,
    .touch = mesh_touch,
    .inside = mesh_inside,
    .uv = mesh_uv,
    .textures = mesh_textures,
    .facets = mesh_facets,
    .facet_count = mesh_facet_count,
    .moved_bounds = mesh_moved_bounds,
    .has_loose_extent = true,
};

static void check_indices(ty_arena *arena, const ty_face *faces, size_t face_count, size_t limit,
                          const char *what)
{
    for (size_t face = 0; face < face_count; face++)
        for (int i = 0; i < 3 && has_own(faces, face); i++)
            if (faces[face].at[i] >= limit)
                ty_fail(arena->errors, TY_NOWHERE,
                        "face %zu of this mesh uses %s %u, but there are only %zu (counted from 0)",
                        face, what, faces[face].at[i], limit);
}

/* Triangles without area, or with a corner that is not finite, are left out. */
static ty_box face_box(const void *context, size_t face)
{
    const ty_mesh *m = context;
    ty_vec3 corners[3];
    if (!has_own(m->faces, face))
        return ty_box_nothing();
    look_up(m->vertices, m->faces[face], corners);
    double area = ty_length(ty_facet_normal(corners));
    return area > 0 && area < INFINITY ? ty_facet_bounds(corners) : ty_box_nothing();
}

/* Goes by position, since a mesh may repeat its vertices. Single precision lets a seam close that
 * was computed twice, as at 0 and 360 degrees. */
static uint64_t hash_point(ty_vec3 point, double size)
{
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        float rounded = (float)(point.at[i] / size + 3);
        uint32_t bits;
        memcpy(&bits, &rounded, sizeof bits);
        hash = ty_mix(hash + bits);
    }
    return hash;
}

/* The hashes of edges that occur an even number of times cancel. */
static bool is_closed(const ty_mesh *m, ty_box bounds)
{
    double size = ty_max(ty_magnitude(bounds.low), ty_magnitude(bounds.high));
    uint64_t unpaired = 0;
    for (size_t face = 0; face < m->face_count && has_own(m->faces, face); face++) {
        uint64_t corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = hash_point(m->vertices[m->faces[face].at[i]], size);
        for (int i = 0; i < 3; i++)
            if (corners[i] != corners[(i + 1) % 3])
                unpaired ^= ty_mix(corners[i] + corners[(i + 1) % 3]);
    }
    return unpaired == 0;
}

ty_shape ty_shape_mesh(ty_arena *arena, const ty_mesh *given)
{
    check_indices(arena, given->faces, given->face_count, given->vertex_count, "vertex");
    check_indices(arena, given->normal_faces, given->face_count, given->normal_count, "normal");
    check_indices(arena, given->uv_faces, given->face_count, given->uv_count, "uv vector");
    ty_bvh_source faces = {given->face_count, face_box, given, TRIANGLES_PER_LEAF};
    mesh m = {.given = *given, .bvh = ty_bvh_build(arena, &faces)};
    m.closed = is_closed(given, m.bvh.bounds);
    return ty_shape_of(&mesh_type, TY_CLONE(arena, &m));
}

const ty_mesh *ty_mesh_of(const ty_shape *shape)
{
    bool is_mesh = shape->kind == TY_SHAPE_PRIMITIVE && shape->primitive.type == &mesh_type;
    return is_mesh ? &((const mesh *)shape->primitive.data)->given : NULL;
}

ty_shape ty_shape_mesh_with_inside(ty_arena *arena, const ty_shape *original, ty_vec3 inside_vector)
{
    mesh *m = TY_CLONE(arena, (const mesh *)original->primitive.data);
    m->given.inside_vector = inside_vector;
    ty_shape shape = *original;
    shape.primitive.data = m;
    return shape;
}
