#include "render/pixel/cull.h"

#include "render/pixel/frustum.h"

typedef struct search {
    const ty_solid *world;
    ty_frustum rays;
    uint32_t found[TY_CULL_MOST_PARTS]; /* In order. */
    size_t count;
} search;

/* Returns false once there are too many parts. */
static bool consider(void *context, uint32_t index)
{
    search *self = context;
    const ty_solid *part = &self->world->children[index];
    if (!ty_frustum_meets_part(&self->rays, part))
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
        return ty_frustum_search(&self->rays, self->world->bvh, consider, self);
    bool few = true;
    for (uint32_t i = 0; i < self->world->child_count && few; i++)
        few = consider(self, i);
    return few;
}

const ty_solid *ty_cull_world(ty_cull *cull, const ty_render_scene *scene, ty_rect area)
{
    const ty_camera *camera = &scene->camera;
    if (!ty_camera_has_frustum(camera))
        return scene->world;
    const int border = 2; /* One pixel for neighbours, and one against rounding. */
    area =
        (ty_rect){area.left - border, area.top - border, area.right + border, area.bottom + border};
    search self = {.world = scene->world, .rays = ty_frustum_of(camera, area)};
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
