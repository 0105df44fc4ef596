#include "render/pixel/cull.h"

/* The rays of a rectangle of the picture. */
typedef struct frustum {
    ty_vec3 apex;
    ty_vec3 corners[4]; /* Directions. */
    ty_vec3 inward[4];  /* The normals of its sides. */
} frustum;

typedef struct search {
    const ty_solid *world;
    frustum rays;
    uint32_t found[TY_CULL_MOST_PARTS]; /* In order. */
    size_t count;
} search;

/* The normal of the side that holds a corner and runs along `edge`, on the side of `across`. */
static ty_vec3 side_normal(ty_vec3 corner, ty_vec3 edge, ty_vec3 across)
{
    ty_vec3 normal = ty_cross(corner, edge);
    double facing = ty_dot(normal, across);
    return ty_scale(normal, (facing > 0) - (facing < 0));
}

static frustum frustum_of(const ty_camera *camera, ty_rect area)
{
    const int border = 2; /* One pixel for neighbours, and one against rounding. */
    frustum rays = {.apex = camera->settings.location};
    for (int i = 0; i < 4; i++) {
        ty_ray ray;
        ty_camera_ray(camera, i & 1 ? area.right + border : area.left - border,
                      i & 2 ? area.bottom + border : area.top - border, &ray);
        rays.corners[i] = ray.direction;
    }
    rays.inward[0] = side_normal(rays.corners[0], camera->up, camera->right);
    rays.inward[1] = side_normal(rays.corners[0], camera->right, ty_negate(camera->up));
    rays.inward[2] = side_normal(rays.corners[3], camera->up, ty_negate(camera->right));
    rays.inward[3] = side_normal(rays.corners[3], camera->right, camera->up);
    return rays;
}

static bool may_meet_box(void *context, const ty_box *box)
{
    const frustum *rays = &((const search *)context)->rays;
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
static bool rises_from(const frustum *rays, double value, ty_vec3 gradient)
{
    bool rises = value > 0;
    for (int i = 0; i < 4; i++)
        rises = rises && ty_dot(gradient, rays->corners[i]) >= 0;
    return rises;
}

/* Whether all the rays head away from a convex quadric solid, as rays to the sky do from the
 * ground. Its bounding box cannot tell, since that may be infinite or hold the camera. */
static bool heads_away(frustum rays, const ty_solid *part)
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

/* Returns false once there are too many parts. */
static bool consider(void *context, uint32_t index)
{
    search *self = context;
    const ty_solid *part = &self->world->children[index];
    if (!may_meet_box(self, &part->bounds) || heads_away(self->rays, part))
        return true;
    if (self->count == TY_CULL_MOST_PARTS)
        return false;
    size_t place = self->count++;
    for (; place > 0 && self->found[place - 1] > index; place--)
        self->found[place] = self->found[place - 1];
    self->found[place] = index;
    return true;
}

static bool find_parts(search *self)
{
    if (self->world->bvh)
        return ty_bvh_search(self->world->bvh, &(ty_bvh_query){may_meet_box, consider, self});
    bool few = true;
    for (uint32_t i = 0; i < self->world->child_count && few; i++)
        few = consider(self, i);
    return few;
}

const ty_solid *ty_cull_world(ty_cull *cull, const ty_render_scene *scene, ty_rect area)
{
    const ty_camera *camera = &scene->camera;
    if (camera->settings.projection != TY_PROJECTION_PERSPECTIVE || camera->bump || camera->blurred)
        return scene->world;
    search self = {.world = scene->world, .rays = frustum_of(camera, area)};
    if (!find_parts(&self))
        return scene->world;
    for (size_t i = 0; i < self.count; i++)
        cull->parts[i] = scene->world->children[self.found[i]];
    cull->culled = *scene->world;
    cull->culled.children = cull->parts;
    cull->culled.child_count = self.count;
    cull->culled.bvh = NULL;
    return &cull->culled;
}
