#include "render/pixel/frustum.h"

/* The normal of the side that holds a corner and runs along `edge`, on the side of `across`. */
static ty_vec3 side_normal(ty_vec3 corner, ty_vec3 edge, ty_vec3 across)
{
    ty_vec3 normal = ty_cross(corner, edge);
    double facing = ty_dot(normal, across);
    return ty_scale(normal, (facing > 0) - (facing < 0));
}

ty_frustum ty_frustum_of(const ty_camera *camera, ty_rect area)
{
    const ty_camera_settings *settings = &camera->settings;
    ty_frustum rays = {.apex = settings->location};
    for (int i = 0; i < 4; i++) {
        double u = (i & 1 ? area.right : area.left) * camera->per_column - 0.5,
               v = 0.5 - (i & 2 ? area.bottom : area.top) * camera->per_row;
        rays.corners[i] = ty_camera_perspective(settings, u, v);
    }
    rays.inward[0] = side_normal(rays.corners[0], camera->up, camera->right);
    rays.inward[1] = side_normal(rays.corners[0], camera->right, ty_negate(camera->up));
    rays.inward[2] = side_normal(rays.corners[3], camera->up, ty_negate(camera->right));
    rays.inward[3] = side_normal(rays.corners[3], camera->right, camera->up);
    return rays;
}

bool ty_frustum_meets_box(const ty_frustum *rays, const ty_box *box)
{
    for (int side = 0; side < 4; side++) {
        ty_vec3 normal = rays->inward[side];
        double reach = 0;
        for (int i = 0; i < 3; i++)
            if (normal.at[i] != 0)
                reach += normal.at[i] *
                         ((normal.at[i] > 0 ? box->high : box->low).at[i] - rays->apex.at[i]);
        if (reach < 0)
            return false;
    }
    return true;
}

/* Whether a convex function that has this value and gradient at the apex stays above 0. */
static bool rises_from(const ty_frustum *rays, double value, ty_vec3 gradient)
{
    bool rises = value > 0;
    for (int i = 0; i < 4; i++)
        rises = rises && ty_dot(gradient, rays->corners[i]) >= 0;
    return rises;
}

/* Whether all the rays head away from a convex quadric solid, as rays to the sky do from the
 * ground. Its bounding box cannot tell, since that may be infinite or hold the camera. */
static bool heads_away(ty_frustum rays, const ty_solid *part)
{
    ty_outline outline;
    if (!ty_solid_outline(part, &outline))
        return false;
    if (part->to_local) {
        rays.apex = ty_matrix_point(part->to_local, rays.apex);
        for (int i = 0; i < 4; i++)
            rays.corners[i] = ty_matrix_direction(part->to_local, rays.corners[i]);
    }
    for (size_t i = 0; i < outline.side_count; i++) {
        ty_halfspace side = outline.sides[i];
        if (rises_from(&rays, ty_dot(side.normal, rays.apex) - side.offset, side.normal))
            return true;
    }
    if (!outline.curved ||
        ty_min(ty_min(outline.quadric.square.x, outline.quadric.square.y),
               outline.quadric.square.z) < 0 ||
        ty_magnitude(outline.quadric.mixed) != 0)
        return false;
    ty_vec3 offset = ty_sub(rays.apex, outline.centre);
    return rises_from(&rays, ty_quadric_value(&outline.quadric, offset),
                      ty_quadric_gradient(&outline.quadric, offset));
}

bool ty_frustum_meets_part(const ty_frustum *rays, const ty_solid *part)
{
    return ty_frustum_meets_box(rays, &part->bounds) && !heads_away(*rays, part);
}

bool ty_frustum_search(const ty_frustum *rays, const ty_bvh *bvh,
                       bool (*visit)(void *context, uint32_t item), void *context)
{
    ty_box everything = ty_box_everything();
    ty_slab sides[TY_COUNT(rays->inward)];
    for (size_t i = 0; i < TY_COUNT(sides); i++)
        sides[i] = ty_slab_ahead_of(rays->apex, rays->inward[i]);
    return ty_bvh_search_region(bvh, &(ty_bvh_region){&everything, sides, TY_COUNT(sides)}, visit,
                                context);
}
