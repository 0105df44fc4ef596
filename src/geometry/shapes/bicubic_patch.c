/* A Bezier patch, cut into 2^steps cells each way. */
#include "geometry/shapes/tessellate.h"

enum { MOST_STEPS = 7 };

static ty_vec3 bezier(const ty_vec3 p[4], double t)
{
    double s = 1 - t;
    return ty_step(
        ty_step(ty_step(ty_scale(p[0], s * s * s), p[1], 3 * s * s * t), p[2], 3 * s * t * t), p[3],
        t * t * t);
}

static ty_vec3 patch_at(const void *data, ty_uv place)
{
    const ty_bicubic_patch *patch = data;
    ty_vec3 column[4];
    for (int i = 0; i < 4; i++)
        column[i] = bezier(patch->points[i], place.u);
    return bezier(column, place.v);
}

ty_shape ty_shape_bicubic_patch(ty_arena *arena, const ty_bicubic_patch *patch)
{
    const ty_uv *c = patch->corners;
    size_t rows = (size_t)1 << (int)ty_clamp(patch->u_steps, 0, MOST_STEPS),
           columns = (size_t)1 << (int)ty_clamp(patch->v_steps, 0, MOST_STEPS);
    return ty_tessellate(
        arena, &(ty_uv_surface){patch_at, patch, {columns, rows}, {c[0], c[1], c[2], c[3]}});
}
