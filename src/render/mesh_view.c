#include "render/mesh_view.h"

#include "geometry/bvh.h"
#include "geometry/primitives.h"

struct ty_mesh_view {
    ty_camera camera;
    size_t width, height;
    ty_bvh *charts; /* For each mesh, over its faces in u and v; only for that distribution. */
};

static ty_uv uv_of(const ty_mesh *mesh, size_t face, int corner)
{
    return mesh->uvs[mesh->uv_faces[face].at[corner]];
}

static ty_box chart_box(const void *context, size_t face)
{
    const ty_mesh *mesh = context;
    ty_box box = ty_box_nothing();
    for (int i = 0; i < 3 && mesh->uv_faces && mesh->uv_faces[face].at[0] != TY_NO_INDEX; i++) {
        ty_uv uv = uv_of(mesh, face, i);
        box = ty_box_join(box, (ty_box){ty_vec(uv.u, uv.v, -1), ty_vec(uv.u, uv.v, 1)});
    }
    return box;
}

const ty_mesh_view *ty_mesh_view_prepare(ty_arena *arena, const ty_camera *camera, int width,
                                         int height)
{
    ty_mesh_view view = {*camera, (size_t)width, (size_t)height,
                         TY_NEW_ARRAY(arena, ty_bvh, camera->mesh.meshes.count)};
    for (size_t i = 0;
         i < camera->mesh.meshes.count && camera->mesh.distribution == TY_MESHES_BY_UV; i++) {
        const ty_mesh *mesh = ty_mesh_of(camera->mesh.meshes.items[i]);
        view.charts[i] =
            ty_bvh_build(arena, &(ty_bvh_source){mesh->face_count, chart_box, mesh, 2});
    }
    return TY_CLONE(arena, &view);
}

static ty_vec3 blend(const ty_vec3 *table, ty_face face, ty_vec3 weights)
{
    return ty_step(ty_step(ty_scale(table[face.at[0]], weights.x), table[face.at[1]], weights.y),
                   table[face.at[2]], weights.z);
}

static bool ray_from(const ty_mesh_view *view, size_t which, size_t face, ty_vec3 weights,
                     ty_ray *ray)
{
    const ty_camera *camera = &view->camera;
    const ty_shape *shape = camera->mesh.meshes.items[which];
    const ty_mesh *mesh = ty_mesh_of(shape);
    if (face >= mesh->face_count)
        return false;
    const uint32_t *at = mesh->faces[face].at;
    ty_vec3 corner = mesh->vertices[at[0]];
    ty_vec3 normal =
        ty_cross(ty_sub(mesh->vertices[at[2]], corner), ty_sub(mesh->vertices[at[1]], corner));
    if (camera->mesh.smooth && mesh->normal_faces && mesh->normal_faces[face].at[0] != TY_NO_INDEX)
        normal = blend(mesh->normals, mesh->normal_faces[face], weights);
    normal = ty_unit(normal);
    *ray = (ty_ray){
        ty_step(blend(mesh->vertices, mesh->faces[face], weights), normal, camera->location.z),
        camera->direction.z < 0 ? ty_negate(normal) : normal};
    if (shape->transform)
        *ray = ty_matrix_ray(&shape->transform->forward, ray);
    ray->direction = ty_unit(ray->direction);
    return ty_dot(ray->direction, ray->direction) > 0.5;
}

typedef struct search {
    const ty_mesh *mesh;
    ty_uv place;
    size_t face; /* The first that holds it. */
    ty_vec3 weights;
} search;

static void try_face(void *context, uint32_t face)
{
    search *s = context;
    ty_vec3 areas;
    for (int i = 0; i < 3; i++) {
        ty_uv a = uv_of(s->mesh, face, (i + 1) % 3), b = uv_of(s->mesh, face, (i + 2) % 3);
        areas.at[i] =
            (a.u - s->place.u) * (b.v - s->place.v) - (a.v - s->place.v) * (b.u - s->place.u);
    }
    ty_vec3 weights = ty_scale(areas, 1 / (areas.x + areas.y + areas.z));
    if (face < s->face && weights.x >= -1e-9 && weights.y >= -1e-9 && weights.z >= -1e-9)
        *s = (search){s->mesh, s->place, face, weights};
}

static bool ray_by_uv(const ty_mesh_view *view, double x, double y, ty_ray *ray)
{
    ty_uv place = {x / (double)view->width, 1 - y / (double)view->height};
    for (size_t i = 0; i < view->camera.mesh.meshes.count; i++) {
        search s = {ty_mesh_of(view->camera.mesh.meshes.items[i]), place, .face = SIZE_MAX};
        ty_bvh_search_point(&view->charts[i], ty_vec(place.u, place.v, 0), try_face, &s);
        if (ray_from(view, i, s.face, s.weights, ray))
            return true;
    }
    return false;
}

bool ty_mesh_view_ray(const ty_mesh_view *view, double x, double y, int number, ty_ray *ray)
{
    const ty_mesh_camera *camera = &view->camera.mesh;
    const ty_vec3 centre = ty_vec(1.0 / 3, 1.0 / 3, 1.0 / 3);
    size_t column = (size_t)ty_clamp(x, 0, (double)view->width - 1),
           row = (size_t)ty_clamp(y, 0, (double)view->height - 1);
    size_t face = row * view->width + column, which = 0, share = view->width / camera->meshes.count;
    switch (camera->distribution) {
    case TY_MESHES_STACKED: return ray_from(view, (size_t)number, face, centre, ray);
    case TY_MESHES_BY_UV: return ray_by_uv(view, x, y, ray);
    case TY_MESHES_ABREAST:
        return share > 0 && column / share < camera->meshes.count &&
               ray_from(view, column / share, row * share + column % share, centre, ray);
    case TY_MESHES_JOINED: break;
    }
    face += (size_t)number * view->width * view->height;
    for (; which + 1 < camera->meshes.count &&
           face >= ty_mesh_of(camera->meshes.items[which])->face_count;
         which++)
        face -= ty_mesh_of(camera->meshes.items[which])->face_count;
    return ray_from(view, which, face, centre, ray);
}
