#include "geometry/shapes/tessellate.h"

#include "base/monitor.h"

/* It is taken just within the square, since a whole edge may be one point. */
static ty_vec3 normal_at(const ty_uv_surface *surface, ty_uv place)
{
    const double step = 1e-5;
    double u = ty_clamp(place.u, 2 * step, 1 - 2 * step),
           v = ty_clamp(place.v, 2 * step, 1 - 2 * step);
    ty_vec3 by_u = ty_sub(surface->at(surface->data, (ty_uv){u + step, v}),
                          surface->at(surface->data, (ty_uv){u - step, v}));
    ty_vec3 by_v = ty_sub(surface->at(surface->data, (ty_uv){u, v + step}),
                          surface->at(surface->data, (ty_uv){u, v - step}));
    ty_vec3 normal = ty_cross(by_u, by_v);
    return isfinite(ty_dot(normal, normal)) ? ty_unit(normal) : ty_vec(0, 0, 0);
}

static ty_uv texture_at(const ty_uv *c, ty_uv place)
{
    return (ty_uv){
        ty_lerp(ty_lerp(c[0].u, c[1].u, place.u), ty_lerp(c[3].u, c[2].u, place.u), place.v),
        ty_lerp(ty_lerp(c[0].v, c[1].v, place.u), ty_lerp(c[3].v, c[2].v, place.u), place.v)};
}

ty_shape ty_tessellate(ty_arena *arena, const ty_uv_surface *surface)
{
    uint32_t row = (uint32_t)surface->cells[0] + 1, count = row * ((uint32_t)surface->cells[1] + 1);
    ty_vec3 *vertices = TY_NEW_ARRAY(arena, ty_vec3, count),
            *normals = TY_NEW_ARRAY(arena, ty_vec3, count);
    ty_uv *uvs = TY_NEW_ARRAY(arena, ty_uv, count);
    ty_face *faces = TY_NEW_ARRAY(arena, ty_face, 2 * surface->cells[0] * surface->cells[1]),
            *next = faces;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % row, line = i / row;
        ty_uv place = {(double)column / (double)surface->cells[0],
                       (double)line / (double)surface->cells[1]};
        ty_check_cancel(arena->errors);
        vertices[i] = surface->at(surface->data, place);
        normals[i] = normal_at(surface, place);
        uvs[i] = texture_at(surface->corners, place);
        if (column > 0 && line > 0) {
            *next++ = (ty_face){{i - row - 1, i - row, i}};
            *next++ = (ty_face){{i - row - 1, i, i - 1}};
        }
    }
    return ty_shape_mesh(arena, &(ty_mesh){vertices, normals, uvs, count, count, count, faces,
                                           faces, faces, .face_count = (size_t)(next - faces)});
}
